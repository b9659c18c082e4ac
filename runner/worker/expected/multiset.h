/* For `order: any`: puts an output in the order of its sorted expected values. */
#pragma once

#include "worker/expected/compare.h"

/* A hash of the compared elements that does not depend on their order. */
uint64_t multiset_hash(const struct expected *expected, const unsigned char *elements);

/* Returns the elements that the reference wrote, sorted, and the number of their parts. The caller
 * frees them. */
void *multiset_sort(const struct expected *expected, const unsigned char *elements, size_t *count);

/* Sorting does not always pair elements with their expected values: an outlier shifts those after
 * it, and rounding can swap complex values. This moves each sorted element to a sorted expected
 * value that it fits, and the others to the places that are left. */
void multiset_pair(const struct expected *expected, double outliers, unsigned char *elements);
