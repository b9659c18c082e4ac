/* What an output should be, and how close is close enough. Needs no device. */
#pragma once

#include "base/parallel.h"
#include "job/job.h"

struct truth {
    enum element_type type;
    size_t count;
    const void *values;
    const unsigned char *mask; /* 1 for each element to compare; NULL for all */
    double rtol, atol;
};

struct comparison {
    size_t differing, first; /* elements, and the index of the first */
    double max_error;        /* among the others */
};

/* NaN matches only NaN, and an infinity only itself. Without a gang, this starts threads of its
 * own. */
struct comparison truth_compare(const struct truth *truth, const void *actual, struct gang *gang);

/* The median size of the values that are finite and not 0, so that no outlier sets the tolerance.
 */
double truth_typical_size(const struct truth *truth);

/* The first compared element from `start` up to `end` that would pass, or with `passing` false
 * would fail, if each of its bytes were `byte`. `end` if there is none. */
size_t truth_find_uniform(const struct truth *truth, unsigned char byte, bool passing, size_t start,
                          size_t end);
