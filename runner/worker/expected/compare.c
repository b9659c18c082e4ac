#include "worker/expected/compare.h"

#include <math.h>
#include <string.h>

#include "stats/stats.h"

/* Most chunks are settled whole, by memcmp or by a loop that the compiler can vectorise. */
enum { CHUNK = 1024 };

/* The size of an element's error, or NaN if the values differ and no tolerance applies. */
static double distance(const struct expected *expected, size_t index, const void *element) {
    enum dtype type = expected->type;
    double x = element_load(type, element, 0), wanted = element_load(type, expected->values, index);
    if (dtypes[type].is_real)
        return x == wanted || (isnan(x) && isnan(wanted)) ? 0
               : isfinite(wanted)                         ? fabs(x - wanted)
                                                          : NAN;
    /* In integers, since a double cannot tell large neighbours apart. */
    uint64_t a = element_load_integer(type, element, 0),
             b = element_load_integer(type, expected->values, index);
    bool is_less = dtypes[type].is_signed ? (int64_t)a < (int64_t)b : a < b;
    return (double)(is_less ? b - a : a - b);
}

/* Rounding in a complex product spreads to both parts, so each has the size of the larger. */
static double expected_size(const struct expected *expected, size_t index) {
    double size = fabs(element_load(expected->type, expected->values, index));
    if (!expected->is_complex || !expected_includes(expected, index ^ 1))
        return size;
    double other = fabs(element_load(expected->type, expected->values, index ^ 1));
    return isfinite(other) && other > size ? other : size;
}

double expected_tolerance(const struct expected *expected, size_t index) {
    double size = expected_size(expected, index);
    if (!expected->sensitivity)
        return expected->atol + expected->rtol * size;
    if (dtypes[expected->type].is_real)
        return expected->atol + expected->rtol * fmax(size, expected->sensitivity[index]);
    return expected->atol + expected->rtol * size + expected->sensitivity[index];
}

static bool is_within(const struct expected *expected, size_t index, double error) {
    return error == 0 || error <= expected_tolerance(expected, index);
}

bool expected_accepts(const struct expected *expected, size_t index, const void *element) {
    return is_within(expected, index, distance(expected, index, element));
}

/* Unlike fmax, keeps a NaN. */
static double worse(double a, double b) {
    return a > b || isnan(a) ? a : b;
}

static void add_miss(const struct expected *expected, size_t index, double error,
                     struct differences *found) {
    double size = expected_size(expected, index);
    error = isfinite(error) ? error : NAN;
    found->first = found->differing++ ? found->first : index;
    found->max_miss = worse(found->max_miss, error);
    found->max_relative_miss = worse(found->max_relative_miss, error / size);
}

/* Counts the floats that are finite and within tolerance. Positive floats sort as their bits do. */
static size_t count_close_floats(const struct expected *expected, const float *actual, size_t start,
                                 size_t count, double *max_error) {
    const float *wanted = (const float *)expected->values + start;
    float rtol = (float)expected->rtol, atol = (float)expected->atol, error;
    int32_t largest = 0, close = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t bits;
        error = fabsf(actual[i] - wanted[i]);
        memcpy(&bits, &error, sizeof bits);
        close += (error <= atol + rtol * fabsf(wanted[i])) & (error < INFINITY);
        largest = bits > largest ? bits : largest;
    }
    memcpy(&error, &largest, sizeof error);
    *max_error = error;
    return (size_t)close;
}

struct comparing {
    const struct expected *expected;
    const void *actual;
    struct differences parts[PARALLEL_PARTS];
};

static void compare_part(void *argument, size_t part, size_t first, size_t end) {
    struct comparing *comparing = argument;
    const struct expected *expected = comparing->expected;
    struct differences found = {0};
    size_t size = dtypes[expected->type].size;
    for (size_t start = first; start < end; start += CHUNK) {
        size_t count = end - start < CHUNK ? end - start : CHUNK;
        const char *chunk = (const char *)comparing->actual + start * size;
        double error = 0;
        if (memcmp(chunk, (const char *)expected->values + start * size, count * size) == 0)
            continue;
        if (expected->type == TYPE_FLOAT && !expected->mask &&
            count_close_floats(expected, (const float *)chunk, start, count, &error) == count) {
            found.max_error = fmax(found.max_error, error);
            continue;
        }
        for (size_t index = start; index < start + count; index++) {
            error = expected_includes(expected, index)
                        ? distance(expected, index, chunk + (index - start) * size)
                        : 0;
            if (is_within(expected, index, error))
                found.max_error = error > found.max_error ? error : found.max_error;
            else
                add_miss(expected, index, error, &found);
        }
    }
    comparing->parts[part] = found;
}

struct differences compare_elements(const struct expected *expected, const void *actual,
                                    struct thread_pool *pool) {
    struct comparing comparing = {expected, .actual = actual};
    struct differences all = {0};
    if (pool)
        thread_pool_for(pool, expected->count, 2 * dtypes[expected->type].size, compare_part,
                        &comparing);
    else
        parallel_for(expected->count, compare_part, &comparing);
    for (const struct differences *part = comparing.parts; part < comparing.parts + PARALLEL_PARTS;
         part++) {
        all.first = all.differing ? all.first : part->first;
        all.differing += part->differing;
        all.max_error = part->max_error > all.max_error ? part->max_error : all.max_error;
        all.max_miss = worse(all.max_miss, part->max_miss);
        all.max_relative_miss = worse(all.max_relative_miss, part->max_relative_miss);
    }
    return all;
}

/* Whether no float in the chunk is NaN, infinite, or close to `x`. */
static bool floats_are_apart(const struct expected *expected, float x, size_t start, size_t count) {
    const float *wanted = (const float *)expected->values + start;
    float rtol = (float)expected->rtol * 1.001F, atol = (float)expected->atol * 1.001F;
    int32_t doubtful = 0;
    for (size_t i = 0; i < count; i++)
        doubtful |= !(fabsf(wanted[i]) < INFINITY) |
                    (fabsf(x - wanted[i]) <= atol + rtol * fabsf(wanted[i]));
    return !doubtful;
}

/* Whether it is quick to see that no element of a chunk would accept `element`. */
static bool is_apart(const struct expected *expected, const void *element, size_t start) {
    const struct dtype_info *type = &dtypes[expected->type];
    if (expected->type == TYPE_FLOAT && !expected->is_complex)
        return floats_are_apart(expected, *(const float *)element, start, CHUNK);
    return !type->is_real && !expected->rtol && !expected->atol &&
           !memmem((const char *)expected->values + start * type->size, CHUNK * type->size, element,
                   type->size);
}

size_t expected_find_uniform(const struct expected *expected, unsigned char byte, bool passing,
                             size_t start, size_t end) {
    union {
        unsigned char bytes[8];
        double as_double;
        float as_float;
    } element;
    memset(&element, byte, sizeof element);
    for (size_t index = start; index < end; index++) {
        if (passing && index % CHUNK == 0 && end - index >= CHUNK &&
            is_apart(expected, &element, index))
            index += CHUNK - 1;
        else if (expected_includes(expected, index) &&
                 expected_accepts(expected, index, &element) == passing)
            return index;
    }
    return end;
}

/* Fewer values than this can lie close together by chance, which is no cause to tighten. */
enum { MANY_VALUES = 16 };

/* The median size of the finite values other than 0. No outlier can then set the tolerance. */
static double typical_size(const struct expected *expected) {
    enum { LIMIT = 1024 };
    double sizes[LIMIT];
    size_t found = 0, range = expected->count / LIMIT + 1;
    for (size_t index = 0; index < expected->count; index++) {
        double size = expected_includes(expected, index) ? expected_size(expected, index) : 0;
        if (size == 0 || !isfinite(size))
            continue;
        sizes[found++] = size;
        /* Takes one value from each range, and not always its first, which may be a row's edge. */
        index = (index / range + 1) * range + found * 7919 % range / 2 - 1;
    }
    if (!found)
        return 0;
    stats_median(sizes, found);
    return sizes[(found - 1) / 2]; /* of two, the smaller */
}

/* On a harder input most outputs may be tiny, as a softmax's are, so the size is at least that on
 * the first input. A narrow type also caps it, or large outputs would hide errors in small ones. */
static double size_for_atol(const struct expected *expected, const struct expected *first) {
    const struct dtype_info *type = &dtypes[expected->type];
    double size = typical_size(expected), first_size = first ? typical_size(first) : 0;
    if (!first_size || !type->is_real)
        return size;
    return fmax(first_size, type->size <= 2 ? fmin(size, 4 * first_size) : size);
}

/* An 8-bit real's rtol is so large that, as a share of the typical size, it would hide errors in
 * smaller values. Those need only their own step, which stops shrinking at the least value. */
static double default_atol(const struct expected *expected, const struct expected *first) {
    const struct dtype_info *type = &dtypes[expected->type];
    double size = size_for_atol(expected, first);
    if (!type->is_real || type->size > 1)
        return expected->rtol * size;
    double least = element_load(expected->type, &(uint8_t){1}, 0);
    return fmax(least, fmin(expected->rtol, dtypes[TYPE_HALF].default_rtol) * size);
}

/* The range of the finite expected values. It is complete only if a constant would pass. */
struct value_range {
    bool passes_constant;
    double least, greatest;
    size_t count;
};

static struct value_range find_range(const struct expected *expected) {
    struct value_range range = {true, INFINITY, -INFINITY, 0};
    double low = -INFINITY, high = INFINITY; /* a constant between these passes */
    for (size_t index = 0; index < expected->count && range.passes_constant; index++) {
        double value = element_load(expected->type, expected->values, index);
        if (!expected_includes(expected, index) || !isfinite(value))
            continue;
        range.count++;
        if (value >= range.least && value <= range.greatest)
            continue;
        low = fmax(low, value - expected_tolerance(expected, index));
        high = fmin(high, value + expected_tolerance(expected, index));
        range = (struct value_range){low <= high, fmin(range.least, value),
                                     fmax(range.greatest, value), range.count};
    }
    return range;
}

/* Lowers the tolerance to a quarter of the range. Fails if the values differ by little more than
 * their own rounding. */
static bool tighten(struct expected *expected, struct value_range range) {
    double size = fmax(fabs(range.least), fabs(range.greatest));
    double width = range.greatest - range.least, usual = expected->atol + expected->rtol * size;
    double last_digit = ldexp(size, 1 - dtypes[expected->type].digits);
    double tolerance = fmax(width / 4, fmax(usual / 16, 1.1 * last_digit));
    if (2 * tolerance >= width)
        return false;
    expected->constant_tolerance = width / 2;
    expected->atol *= tolerance / usual;
    expected->rtol *= tolerance / usual;
    return true;
}

bool tolerance_choose(struct expected *expected, const struct buffer *buffer,
                      const struct expected *first) {
    const struct dtype_info *type = &dtypes[expected->type];
    expected->rtol = isnan(buffer->rtol) ? type->default_rtol : buffer->rtol;
    expected->atol = buffer->atol;
    if (isnan(buffer->atol))
        expected->atol = expected->rtol ? default_atol(expected, first) : 0;
    else if (first && type->is_real && buffer->atol > 0 && typical_size(first) > 0) {
        /* A stated atol is meant for outputs of the first input's size. */
        expected->atol *= fmax(1, typical_size(expected) / typical_size(first));
        expected->rtol =
            fmax(expected->rtol, fmin(buffer->atol / typical_size(first), type->default_rtol));
    }
    if (!expected->rtol && !expected->atol)
        return false;
    struct value_range range = find_range(expected);
    if (!range.passes_constant || !range.count)
        return false;
    bool is_default = isnan(buffer->rtol) && isnan(buffer->atol);
    return range.least < range.greatest &&
           (!is_default || range.count < MANY_VALUES || !tighten(expected, range));
}
