#include "worker/expected/tolerance.h"

#include <math.h>

#include "stats/stats.h"

/* Fewer values than this can lie close together by chance. */
enum { MANY_VALUES = 16 };

/* The median size of the values that are finite and not 0, so that no outlier sets the tolerance.
 */
static double typical_size(const struct expected *expected) {
    enum { LIMIT = 1024 };
    double sizes[LIMIT];
    size_t found = 0, stretch = expected->count / LIMIT + 1;
    for (size_t index = 0; index < expected->count; index++) {
        double size = expected_includes(expected, index)
                          ? fabs(element_load(expected->type, expected->values, index))
                          : 0;
        if (size == 0 || !isfinite(size))
            continue;
        sizes[found++] = size;
        /* One from each stretch, and not always its first, which may be a row's edge. */
        index = (index / stretch + 1) * stretch + found * 7919 % stretch / 2 - 1;
    }
    if (!found)
        return 0;
    stats_median(sizes, found);
    return sizes[(found - 1) / 2]; /* of two, the smaller */
}

/* On a harder input most outputs may be tiny, as a softmax's are, so the first input's size is the
 * least. Under a coarse rtol, large outputs would hide any error in the values of that size. */
static double size_for_atol(const struct expected *expected, const struct expected *first) {
    const struct dtype_info *type = &dtypes[expected->type];
    double size = typical_size(expected), first_size = first ? typical_size(first) : 0;
    if (!first_size || !type->is_real)
        return size;
    return fmax(first_size, type->size == 2 ? fmin(size, 4 * first_size) : size);
}

/* The finite expected values. The rest is complete only if a constant passes. */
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

/* To a quarter of the range. Fails if the values differ by little more than their own rounding. */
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
        expected->atol = expected->rtol ? expected->rtol * size_for_atol(expected, first) : 0;
    else if (first && type->is_real && buffer->atol > 0 && typical_size(first) > 0)
        expected->atol *= fmax(1, typical_size(expected) / typical_size(first));
    if (!expected->rtol && !expected->atol)
        return false;
    struct value_range range = find_range(expected);
    if (!range.passes_constant || !range.count)
        return false;
    bool is_default = isnan(buffer->rtol) && isnan(buffer->atol);
    if (range.least == range.greatest || (is_default && range.count < MANY_VALUES))
        return false;
    return !is_default || !tighten(expected, range);
}
