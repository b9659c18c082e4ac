/* Uses interval arithmetic to tell whether a condition holds over whole ranges of its names'
 * values. */
#pragma once

#include "expr/expr.h"

/* Every value from `low` to `high`. Both are NaN for none. */
struct range {
    double low, high;
    /* Ranges with the same nonzero `variable` are each `scale` times the same unknown number. So x
     * - x is 0, and x / x is 1. */
    size_t variable;
    double scale;
};

struct expr_ranges {
    struct expr_values values; /* of the names that have a single value */
    /* Returns false for a name that has a single value. Its context is that of `values`. */
    bool (*read)(void *context, const struct expr *name, struct range *range);
};

/* Whether the condition is proved to equal `truth` over all the ranges. The result is also false if
 * the arithmetic is too coarse for a proof; narrower ranges may then give one. */
bool expr_is_always(const struct expr *condition, const struct expr_ranges *ranges, bool truth);
