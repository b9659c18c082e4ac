/* Compares elements with their expected values, and chooses the tolerance. Needs no device. */
#pragma once

#include "host/thread_pool.h"
#include "job/job.h"

/* A complex buffer is compared part by part, so `type` and `count` are those of its parts. */
struct expected {
    enum dtype type;
    size_t count;
    const void *values;
    const unsigned char *mask; /* 1 for each element to compare; NULL for all */
    const double *sensitivity; /* as in struct buffer; may be NULL */
    bool is_complex;
    double rtol, atol;
    double
        constant_tolerance; /* set if the tolerance shrank: where a constant would pass; else 0 */
};

struct differences {
    size_t differing, first; /* elements, and the index of the first */
    double max_error;        /* among the elements that pass */
    /* The largest errors of the elements that differ. NaN if an error has no size, as with a NaN.
     */
    double max_miss, max_relative_miss;
};

/* NaN matches only NaN, and an infinity only itself. With no pool, this starts threads. */
struct differences compare_elements(const struct expected *expected, const void *actual,
                                    struct thread_pool *pool);

static inline bool expected_includes(const struct expected *expected, size_t index) {
    return !expected->mask || expected->mask[index];
}

/* The largest error that the element may have. */
double expected_tolerance(const struct expected *expected, size_t index);
bool expected_accepts(const struct expected *expected, size_t index, const void *element);

/* The first compared element from `start` up to `end` that would pass, or with `passing` false
 * would fail, if each of its bytes were `byte`. `end` if there is none. */
size_t expected_find_uniform(const struct expected *expected, unsigned char byte, bool passing,
                             size_t start, size_t end);

/* Sets `rtol` and `atol` from the buffer and the expected values. `first` is the first input's if
 * this is a harder input, and else NULL. Returns whether a constant output would pass. */
bool tolerance_choose(struct expected *expected, const struct buffer *buffer,
                      const struct expected *first);
