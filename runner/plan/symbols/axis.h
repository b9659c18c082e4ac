/* The values of an axis. They are reached by position, so a range may be of any size. */
#pragma once

#include "plan/symbols/bindings.h"

enum { MAX_CASES = 10000000 };

enum axis_use {
    AXIS_FIXED, /* the axis depends on no other, so an empty range is a mistake */
    AXIS_DEPENDENT,
    AXIS_LOOP, /* a repeated value is kept */
};

/* Rows that differ only in their first value, which goes up or down in steps. */
struct axis_range {
    uint64_t start, count; /* among the axis's positions */
    struct value step;     /* none for a single row */
    bool multiplies;
};

/* An axis has a row at each position, with a value for each member. Starts zeroed. */
struct axis_rows {
    size_t width;
    uint64_t count;
    LIST(struct axis_range) ranges;
    value_list firsts; /* each range's first row */
    bool may_repeat;
};

/* Evaluates the axis at the bindings, and replaces what `rows` held. */
bool axis_open(struct bindings *bindings, const struct axis *axis, enum axis_use use,
               struct axis_rows *rows, struct error *error);
/* Gives the axis's members the row at `position`. False if it repeats an earlier row. */
bool axis_bind(struct bindings *bindings, const struct axis *axis, const struct axis_rows *rows,
               uint64_t position);
/* The position of the row that is most like `wanted`, which has a value for each member. A member
 * whose wanted value is none does not count. */
uint64_t axis_nearest(const struct axis_rows *rows, const struct value *wanted);
void axis_rows_release(struct axis_rows *rows);
