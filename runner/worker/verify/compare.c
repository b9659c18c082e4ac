#include "worker/verify/compare.h"

#include <math.h>
#include <string.h>

/* Most chunks are settled whole, by memcmp or by a loop that the compiler can vectorise. */
enum { CHUNK = 1024 };

/* NaN where no tolerance applies and the two differ. */
static double distance(const struct truth *truth, size_t index, const void *element) {
    enum dtype type = truth->type;
    double x = element_load(type, element, 0), wanted = element_load(type, truth->values, index);
    if (dtypes[type].is_real)
        return x == wanted || (isnan(x) && isnan(wanted)) ? 0
               : isfinite(wanted)                         ? fabs(x - wanted)
                                                          : NAN;
    /* In integers, since a double cannot tell large neighbours apart. */
    uint64_t a = element_load_integer(type, element, 0),
             b = element_load_integer(type, truth->values, index);
    bool is_less = dtypes[type].is_signed ? (int64_t)a < (int64_t)b : a < b;
    return (double)(is_less ? b - a : a - b);
}

double truth_tolerance(const struct truth *truth, size_t index) {
    double size = fabs(element_load(truth->type, truth->values, index));
    if (!truth->sensitivity)
        return truth->atol + truth->rtol * size;
    if (dtypes[truth->type].is_real)
        return truth->atol + truth->rtol * fmax(size, truth->sensitivity[index]);
    return truth->atol + truth->rtol * size + truth->sensitivity[index];
}

static bool is_within(const struct truth *truth, size_t index, double error) {
    return error == 0 || error <= truth_tolerance(truth, index);
}

bool truth_accepts(const struct truth *truth, size_t index, const void *element) {
    return is_within(truth, index, distance(truth, index, element));
}

/* Unlike fmax, keeps a NaN. */
static double worse(double a, double b) {
    return a > b || isnan(a) ? a : b;
}

static void add_miss(const struct truth *truth, size_t index, double error,
                     struct comparison *comparison) {
    double size = fabs(element_load(truth->type, truth->values, index));
    error = isfinite(error) ? error : NAN;
    comparison->first = comparison->differing++ ? comparison->first : index;
    comparison->max_miss = worse(comparison->max_miss, error);
    comparison->max_relative_miss = worse(comparison->max_relative_miss, error / size);
}

/* How many are finite and within tolerance. Floats of one sign are ordered as their bits are. */
static size_t count_close_floats(const struct truth *truth, const float *actual, size_t start,
                                 size_t count, double *max_error) {
    const float *wanted = (const float *)truth->values + start;
    float rtol = (float)truth->rtol, atol = (float)truth->atol, error;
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
    const struct truth *truth;
    const void *actual;
    struct comparison parts[PARALLEL_PARTS];
};

static void compare_part(void *context, size_t part, size_t first, size_t end) {
    struct comparing *comparing = context;
    const struct truth *truth = comparing->truth;
    struct comparison comparison = {0};
    size_t size = dtypes[truth->type].size;
    for (size_t start = first; start < end; start += CHUNK) {
        size_t count = end - start < CHUNK ? end - start : CHUNK;
        const char *chunk = (const char *)comparing->actual + start * size;
        double error = 0;
        if (memcmp(chunk, (const char *)truth->values + start * size, count * size) == 0)
            continue;
        if (truth->type == TYPE_FLOAT && !truth->mask &&
            count_close_floats(truth, (const float *)chunk, start, count, &error) == count) {
            comparison.max_error = fmax(comparison.max_error, error);
            continue;
        }
        for (size_t index = start; index < start + count; index++) {
            error = truth_compares(truth, index)
                        ? distance(truth, index, chunk + (index - start) * size)
                        : 0;
            if (is_within(truth, index, error))
                comparison.max_error = error > comparison.max_error ? error : comparison.max_error;
            else
                add_miss(truth, index, error, &comparison);
        }
    }
    comparing->parts[part] = comparison;
}

struct comparison truth_compare(const struct truth *truth, const void *actual,
                                struct thread_pool *pool) {
    struct comparing comparing = {truth, .actual = actual};
    struct comparison all = {0};
    if (pool)
        thread_pool_for(pool, truth->count, 2 * dtypes[truth->type].size, compare_part, &comparing);
    else
        parallel_for(truth->count, compare_part, &comparing);
    for (const struct comparison *part = comparing.parts; part < comparing.parts + PARALLEL_PARTS;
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
static bool floats_are_apart(const struct truth *truth, float x, size_t start, size_t count) {
    const float *wanted = (const float *)truth->values + start;
    float rtol = (float)truth->rtol * 1.001F, atol = (float)truth->atol * 1.001F;
    int32_t doubtful = 0;
    for (size_t i = 0; i < count; i++)
        doubtful |= !(fabsf(wanted[i]) < INFINITY) |
                    (fabsf(x - wanted[i]) <= atol + rtol * fabsf(wanted[i]));
    return !doubtful;
}

/* Whether it is quick to see that no element of a chunk would accept `element`. */
static bool is_apart(const struct truth *truth, const void *element, size_t start) {
    const struct dtype_info *type = &dtypes[truth->type];
    if (truth->type == TYPE_FLOAT)
        return floats_are_apart(truth, *(const float *)element, start, CHUNK);
    return !type->is_real && !truth->rtol && !truth->atol &&
           !memmem((const char *)truth->values + start * type->size, CHUNK * type->size, element,
                   type->size);
}

size_t truth_find_uniform(const struct truth *truth, unsigned char byte, bool passing, size_t start,
                          size_t end) {
    union {
        unsigned char bytes[8];
        double as_double;
        float as_float;
    } element;
    memset(&element, byte, sizeof element);
    for (size_t index = start; index < end; index++) {
        if (passing && index % CHUNK == 0 && end - index >= CHUNK &&
            is_apart(truth, &element, index))
            index += CHUNK - 1;
        else if (truth_compares(truth, index) && truth_accepts(truth, index, &element) == passing)
            return index;
    }
    return end;
}
