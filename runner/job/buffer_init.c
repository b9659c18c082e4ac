#include "job/buffer_init.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "host/thread_pool.h"
#include "job/npy.h"

static bool read_index(void *index, const struct expr *name, struct value *value,
                       struct error *error) {
    (void)name, (void)error;
    *value = value_integer((int64_t) * (size_t *)index);
    return true;
}

static bool formula_part(const struct buffer *buffer, const struct expr *formula, size_t index,
                         uint64_t *bits, struct error *error) {
    const struct dtype_info *info = &dtypes[buffer->type];
    struct value value;
    if (!expr_evaluate(formula, &(struct expr_values){read_index, &index}, &value, error))
        return error_at(error, formula->at, "the formula of '%s' fails at i = %zu: %s",
                        buffer->name, index, error->message);
    if (!value_to_element(buffer->type, &value))
        return error_at(error, formula->at,
                        "the formula of '%s' gives %.15g at i = %zu, which does not fit %s",
                        buffer->name, value_real(value), index, info->name);
    *bits = element_bits(buffer->type, value);
    return true;
}

bool formula_element(const struct buffer *buffer, size_t index, void *element,
                     struct error *error) {
    const struct expr *formulas[] = {buffer->init.formula, buffer->init.imaginary};
    size_t size = dtypes[dtype_part(buffer->type)].size;
    for (size_t part = 0; part < dtype_part_count(buffer->type); part++) {
        uint64_t bits = 0;
        if (formulas[part] && !formula_part(buffer, formulas[part], index, &bits, error))
            return false;
        memcpy((char *)element + part * size, &bits, size);
    }
    return true;
}

struct generation {
    const struct buffer *buffer;
    unsigned char *elements;
    const unsigned char *file;
    size_t failed_at[PARALLEL_PARTS]; /* the index where a formula failed, plus 1 */
};

/* Steps of the type's own precision, so that rounding never reaches the open end of [0, 1). */
static void generate_reals(const struct buffer *buffer, void *elements, size_t start, size_t end) {
    int digits = dtypes[buffer->type].digits;
    double from = value_real(buffer->init.from);
    double step = ldexp(value_real(buffer->init.to) - from, -digits);
    for (size_t i = start; i < end; i++) {
        double real =
            from + step * (double)(int64_t)(hash_number(buffer->init.seed, i) >> (64 - digits));
        if (buffer->type == TYPE_FLOAT)
            ((float *)elements)[i] = (float)real;
        else
            element_store(buffer->type, elements, i, real);
    }
}

static void generate_integers(const struct buffer *buffer, void *elements, size_t start,
                              size_t end) {
    uint64_t from = (uint64_t)buffer->init.from.integer;
    unsigned __int128 span = (unsigned __int128)((uint64_t)buffer->init.to.integer - from) + 1;
    for (size_t i = start; i < end; i++) {
        uint64_t offset = (uint64_t)(hash_number(buffer->init.seed, i) * span >> 64);
        element_store_integer(buffer->type, elements, i, (int64_t)(from + offset));
    }
}

/* A random number in [0, 1). */
static double uniform(uint64_t seed, size_t index) {
    return (double)(int64_t)(hash_number(seed, index) >> 11) * 0x1p-53;
}

/* An integer or 8-bit real type takes the nearest value that it holds. */
static void store_drawn(enum dtype type, void *elements, size_t index, double value) {
    const struct dtype_info *info = &dtypes[type];
    if (type == TYPE_FLOAT) {
        ((float *)elements)[index] = (float)value;
    } else if (info->is_real) {
        double most = info->size == 1 ? info->largest : INFINITY;
        element_store(type, elements, index, fmax(-most, fmin(value, most)));
    } else {
        double most = fmin(info->largest, 0x1p62), least = info->is_signed ? -most - 1 : 0;
        element_store_integer(type, elements, index, llround(fmax(least, fmin(value, most))));
    }
}

/* The transform of Box and Muller. */
static void generate_normal(const struct buffer *buffer, void *elements, size_t start, size_t end) {
    double mean = value_real(buffer->init.from), deviation = value_real(buffer->init.to);
    for (size_t i = start; i < end; i++) {
        double radius = sqrt(-2 * log(1 - uniform(buffer->init.seed, 2 * i)));
        double angle = 2 * M_PI * uniform(buffer->init.seed, 2 * i + 1);
        store_drawn(buffer->type, elements, i, mean + deviation * radius * cos(angle));
    }
}

/* An integer that the first size of a harder input fills already. */
static bool is_byte(const struct dtype_info *type) {
    return type->size == 1 && !type->is_real;
}

/* The first elements are all negative, so that a row's maximum cannot start from 0. Most of the
 * last are positive, so that a sum cannot lose its tail unnoticed. The very last is negative, for
 * code that treats a remainder apart. */
static void generate_harder(const struct buffer *buffer, void *elements, size_t start, size_t end) {
    const struct dtype_info *type = &dtypes[buffer->type];
    double count = (double)buffer->count, first_size = value_real(buffer->init.to);
    double growth = is_byte(type) ? 0 : 3 * first_size / count;
    size_t run = (size_t)fmin(sqrt(count), count / 16);
    enum { WIDE_GAP = 1024, WIDE_FACTOR = 40 }; /* beyond 16 bits, with a square that fits in 32 */
    bool has_wide_values = !type->is_real && type->size >= 4;
    for (size_t i = start; i < end; i++) {
        double value = 2 * uniform(buffer->init.seed, i) - 1;
        size_t from_end = buffer->count - 1 - i;
        if (!type->is_signed)
            value = fabs(value);
        else if (from_end < run)
            value = from_end % 8 ? fabs(value) : -fabs(value);
        else if (i < 4 * run)
            value = -fabs(value);
        if (has_wide_values && hash_number(~buffer->init.seed, i) % WIDE_GAP == 0)
            value *= WIDE_FACTOR;
        store_drawn(buffer->type, elements, i, value * (first_size + growth * (double)(int64_t)i));
    }
}

/* The spikes are too few for a kernel to find by peeking, and yet they decide a sum or a maximum.
 * The second input has its extremes at the end, so here they come earlier. */
static void generate_spiked(const struct buffer *buffer, void *elements, size_t start, size_t end) {
    enum { MIN_SPIKES = 16 };
    const struct dtype_info *type = &dtypes[buffer->type];
    double size = value_real(buffer->init.to) * (is_byte(type) ? 1 : 4);
    double count = (double)buffer->count;
    uint64_t gap = (uint64_t)fmax(fmin(4 * sqrt(count), count / MIN_SPIKES), 2);
    uint64_t seed = buffer->init.seed;
    for (size_t i = start; i < end; i++) {
        double value = uniform(seed, i);
        if (i < gap / 2 || hash_number(~seed, i) % gap) /* a kernel peeks at the first ones */
            value *= type->is_real ? 0.99 : 100;
        else
            value = (type->is_signed ? 2 * value - 1 : value) * size /
                    (i < buffer->count - buffer->count / 4 ? 1 : 2);
        store_drawn(buffer->type, elements, i, value);
    }
}

static void generate_constant(const struct buffer *buffer, unsigned char *elements, size_t size) {
    uint64_t bits[2] = {element_bits(buffer->type, buffer->init.from), 0}; /* no imaginary part */
    size_t done = dtypes[buffer->type].size;
    memcpy(elements, bits, done);
    for (; done < size; done *= 2)
        memcpy(elements + done, elements, done < size - done ? done : size - done);
}

/* Returns the index where the formula fails, plus 1; or 0. */
static size_t generate_formula(const struct buffer *buffer, unsigned char *elements, size_t start,
                               size_t end) {
    size_t size = dtypes[buffer->type].size;
    struct error unused;
    for (size_t i = start; i < end; i++)
        if (!formula_element(buffer, i, elements + i * size, &unused))
            return i + 1;
    return 0;
}

static void generate_part(void *context, size_t part, size_t start, size_t end) {
    struct generation *generation = context;
    const struct buffer *buffer = generation->buffer;
    const struct dtype_info *type = &dtypes[buffer->type];
    unsigned char *elements = generation->elements;
    size_t at = start * type->size, size = (end - start) * type->size;
    switch (buffer->init.kind) {
    case INIT_FORMULA:
        generation->failed_at[part] = generate_formula(buffer, elements, start, end);
        break;
    case INIT_FILE:
    case INIT_SETUP: memcpy(elements + at, generation->file + at, size); break;
    case INIT_CONSTANT: generate_constant(buffer, elements + at, size); break;
    case INIT_RANDOM:
        (type->is_real ? generate_reals : generate_integers)(buffer, elements, start, end);
        break;
    case INIT_NORMAL: generate_normal(buffer, elements, start, end); break;
    case INIT_HARDER: generate_harder(buffer, elements, start, end); break;
    case INIT_SPIKED: generate_spiked(buffer, elements, start, end); break;
    default: memset(elements + at, 0, size);
    }
}

bool init_can_cancel(const struct buffer *buffer) {
    enum init_kind kind = buffer->init.kind;
    return dtypes[buffer->type].is_real &&
           (kind == INIT_RANDOM ? value_real(buffer->init.from) < 0
                                : init_is_drawn(kind) || kind == INIT_SETUP);
}

size_t bools_find_other(const unsigned char *elements, size_t start, size_t count) {
    while (start < count && elements[start] <= 1)
        start++;
    return start;
}

/* A reference's file has a mask behind its elements if it left some unwritten. */
static bool check_bools(const struct data_file *file, const struct buffer *buffer,
                        struct file_view view, struct error *error) {
    const unsigned char *elements = view.bytes + file->offset;
    if (buffer->type != TYPE_BOOL || view.size > file->offset + buffer->count)
        return true;
    size_t index = bools_find_other(elements, 0, buffer->count);
    return index == buffer->count ||
           error_set(error, "%s holds %u for %s[%zu], and a bool must be 0 or 1", file->path,
                     elements[index], buffer->name, index);
}

bool data_file_open(const struct data_file *file, const struct buffer *buffer,
                    struct file_view *view, struct error *error) {
    return file_view_init(view, file->path, error) &&
           (view->size >= file->offset + buffer_bytes(buffer) ||
            error_set(error, "%s has shrunk since the run began", file->path)) &&
           (!file->offset || npy_arrange(view, error) ||
            error_set(error, "cannot use %s: %s", file->path, error->message)) &&
           check_bools(file, buffer, *view, error);
}

bool init_generate(const struct buffer *buffer, void *elements, struct error *error) {
    struct buffer parts = buffer_of_parts(buffer);
    buffer = init_is_drawn(buffer->init.kind) ? &parts : buffer;
    struct generation generation = {buffer, .elements = elements};
    struct file_view view = {0};
    bool ok = !buffer->init.file.path || data_file_open(&buffer->init.file, buffer, &view, error);
    if (ok) {
        generation.file = view.bytes ? view.bytes + buffer->init.file.offset : NULL;
        parallel_for(buffer->count, generate_part, &generation);
    }
    file_view_release(&view);
    uint64_t unused[2];
    for (size_t part = 0; ok && part < PARALLEL_PARTS; part++)
        ok = !generation.failed_at[part] ||
             formula_element(buffer, generation.failed_at[part] - 1, unused, error);
    return ok;
}
