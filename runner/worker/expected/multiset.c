#include "worker/expected/multiset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "job/buffer_init.h"

static size_t parts_of(const struct expected *expected) {
    return expected->is_complex ? 2 : 1;
}

/* Complex values are ordered along a slanted line. By real parts, rounding would swap conjugates.
 */
static double sort_key(const struct expected *expected, const void *element) {
    static const double SLOPE = 0.6180339887498949;
    double key = element_load(expected->type, element, 0);
    return expected->is_complex ? key + SLOPE * element_load(expected->type, element, 1) : key;
}

/* NaNs come last. */
static int by_value(const void *a, const void *b, void *argument) {
    const struct expected *expected = argument;
    enum dtype type = expected->type;
    double x = sort_key(expected, a), y = sort_key(expected, b);
    if (x != y || dtypes[type].is_real)
        return isnan(x) || isnan(y) ? !!isnan(x) - !!isnan(y) : (x > y) - (x < y);
    uint64_t p = element_load_integer(type, a, 0), q = element_load_integer(type, b, 0);
    return (p > q) - (p < q); /* large neighbours, which a double cannot tell apart */
}

/* Copies the compared parts of the element that starts at part `first`, and zeroes any other.
 * Returns whether there were any. */
static bool copy_compared(const struct expected *expected, const unsigned char *parts, size_t first,
                          void *element) {
    size_t size = dtypes[expected->type].size;
    bool has_any = false;
    memset(element, 0, parts_of(expected) * size);
    for (size_t i = first; i < first + parts_of(expected); i++)
        if (expected_includes(expected, i)) {
            memcpy((char *)element + (i - first) * size, parts + i * size, size);
            has_any = true;
        }
    return has_any;
}

void *multiset_sort(const struct expected *expected, const unsigned char *elements, size_t *count) {
    size_t size = dtypes[expected->type].size, parts = parts_of(expected);
    unsigned char *sorted = memory_new(expected->count, size);
    *count = 0;
    for (size_t i = 0; i < expected->count; i += parts)
        *count += copy_compared(expected, elements, i, sorted + *count * size) ? parts : 0;
    qsort_r(sorted, *count / parts, parts * size, by_value, (void *)expected);
    return sorted;
}

uint64_t multiset_hash(const struct expected *expected, const unsigned char *elements) {
    uint64_t sum = 0;
    for (size_t i = 0; i < expected->count; i += parts_of(expected)) {
        uint64_t bits[2] = {0};
        if (copy_compared(expected, elements, i, bits))
            sum += hash_number(bits[1] ? hash_number(0, bits[1]) : 0, bits[0]);
    }
    return sum;
}

/* Positions count whole elements. */
struct pairing {
    const struct expected *expected;
    size_t count, width;
    unsigned char *sorted;
    size_t *next_free; /* a position itself if it is free, and else a later one */
};

static size_t first_free(struct pairing *pairing, size_t position) {
    size_t *next = pairing->next_free;
    while (next[position] != position)
        position = next[position] = next[next[position]];
    return position;
}

static void take(struct pairing *pairing, size_t position, unsigned char *to) {
    pairing->next_free[position] = position + 1;
    memcpy(to, pairing->sorted + position * pairing->width, pairing->width);
}

/* The first position whose sort key is at least `least`. */
static size_t first_from(const struct pairing *pairing, double least) {
    size_t low = 0;
    for (size_t high = pairing->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        double key = sort_key(pairing->expected, pairing->sorted + middle * pairing->width);
        if (isnan(least) ? !isnan(key) : key < least)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* How far an element is from the expected value at `place`; infinite if it does not fit. */
static double distance(const struct expected *expected, size_t place,
                       const unsigned char *element) {
    double sum = 0;
    for (size_t part = 0, index = place * parts_of(expected); part < parts_of(expected);
         part++, index++) {
        if (!expected_accepts(expected, index, element + part * dtypes[expected->type].size))
            return INFINITY;
        double error = element_load(expected->type, element, part) -
                       element_load(expected->type, expected->values, index);
        sum += isnan(error) ? 0 : fabs(error);
    }
    return sum;
}

/* The free element for the expected value at `place`, or the count. Among reals, the first that
 * fits is the best choice. A complex value takes the nearest, so as to leave others theirs. */
static size_t find_partner(struct pairing *pairing, size_t place) {
    enum { COMPLEX_CANDIDATES = 16 };
    const struct expected *expected = pairing->expected;
    size_t parts = parts_of(expected), best = pairing->count,
           candidates = expected->is_complex ? COMPLEX_CANDIDATES : 1;
    double key = sort_key(expected, (const char *)expected->values + place * pairing->width);
    double reach = isfinite(key) ? (double)parts * expected_tolerance(expected, place * parts) : 0;
    double least = INFINITY;
    for (size_t i = first_free(pairing, first_from(pairing, key - reach));
         i < pairing->count && candidates && least > 0; i = first_free(pairing, i + 1)) {
        const unsigned char *element = pairing->sorted + i * pairing->width;
        double own = distance(expected, place, element);
        if (isinf(own) && !(sort_key(expected, element) <= key + reach))
            break;
        candidates -= !isinf(own);
        best = own < least ? i : best;
        least = fmin(least, own);
    }
    return best;
}

void multiset_pair(const struct expected *expected, double outliers, unsigned char *elements) {
    enum { SPARE_MISSES = 1000 }; /* beyond these the output is wrong, and the search is slow */
    if ((!outliers && !expected->is_complex) ||
        !compare_elements(expected, elements, NULL).differing)
        return;
    size_t count = expected->count / parts_of(expected),
           width = dtypes[expected->type].size * parts_of(expected),
           most_misses = SPARE_MISSES + (size_t)(outliers * (double)expected->count);
    struct pairing pairing = {expected, count, width,
                              memcpy(memory_new(count, width), elements, count * width),
                              memory_new(count + 1, sizeof(size_t))};
    index_list unpaired = {0};
    for (size_t i = 0; i <= count; i++)
        pairing.next_free[i] = i;
    for (size_t place = 0; place < count; place++) {
        size_t partner = unpaired.count < most_misses ? find_partner(&pairing, place) : count;
        if (partner < count)
            take(&pairing, partner, elements + place * width);
        else
            LIST_ADD(NULL, unpaired, place);
    }
    EACH(place, unpaired)
        take(&pairing, first_free(&pairing, 0), elements + *place * width);
    free(unpaired.items);
    free(pairing.sorted);
    free(pairing.next_free);
}
