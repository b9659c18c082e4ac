/* The values of an axis at a point. They are reached by position, so a range may be of any size. */
#pragma once

#include "plan/symbols/bindings.h"

enum { MAX_CASES = 10000000 };

enum axis_use {
    AXIS_FIXED, /* it depends on no other, so an empty range is a mistake */
    AXIS_DEPENDENT,
    AXIS_LOOP, /* a repeated value is kept */
};

/* Rows that differ only in their first value, which goes up or down in steps. */
struct axis_range {
    uint64_t start, count; /* among the axis's positions */
    struct value step;     /* none for a single row */
    bool multiplies;
};

/* A row, with a value for each member, at each position. A zeroed one can be opened. */
struct axis_rows {
    size_t width;
    uint64_t count;
    LIST(struct axis_range) ranges;
    value_list firsts; /* each stretch's first row */
    bool may_repeat;
};

/* Replaces what `rows` held. */
bool axis_open(struct bindings *bindings, const struct axis *axis, enum axis_use use,
               struct axis_rows *rows, struct error *error);
/* Fills `row`. False if it only repeats the row at an earlier position. */
bool axis_row(const struct axis_rows *rows, uint64_t position, struct value *row);
void axis_rows_release(struct axis_rows *rows);

/* Replaces `values`, a list on the heap, by a value for each member, row after row. */
bool axis_list(struct bindings *bindings, const struct axis *axis, enum axis_use use,
               value_list *values, struct error *error);
