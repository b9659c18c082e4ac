/* The values of an axis at a point. */
#pragma once

#include "matrix/point.h"

enum { MOST_CASES = 10000000 };

enum axis_use {
    AXIS_FIXED, /* it depends on no other, so an empty range is a mistake */
    AXIS_DEPENDENT,
    AXIS_LOOP, /* a repeated value is kept */
};

/* Replaces `rows`, a list on the heap, by a value for each member, row after row. */
bool axis_list(struct point *point, const struct axis *axis, enum axis_use use, value_list *rows,
               struct error *error);
