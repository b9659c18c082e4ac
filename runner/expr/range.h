/* Whether a condition holds over whole ranges of its names' values: interval arithmetic. */
#pragma once

#include "expr/expr.h"

/* Every value from `low` to `high`. Both are NaN for none. */
struct range {
    double low, high;
    /* Ranges with one `variable`, if it is not 0, are each `scale` times the same unknown number.
     * So x - x is 0, and x / x is 1. */
    size_t variable;
    double scale;
};

struct expr_ranges {
    struct expr_values values; /* of the names that have a single value */
    /* False for such a name. It gets the context of `values`. */
    bool (*read)(void *context, const struct expr *name, struct range *range);
};

/* Whether the condition is shown to be `truth` throughout. False also where the arithmetic is too
 * coarse to show it; narrower ranges may then do so. */
bool expr_is_always(const struct expr *condition, const struct expr_ranges *ranges, bool truth);
