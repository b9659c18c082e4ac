/* Time along one axis: for each of its values, the fastest case that has it. */
#pragma once

#include "analysis/table/result_table.h"

struct level {
    struct value value; /* of the axis's first column */
    const struct row *row;
    struct estimate time; /* of whichever case with this value is truly the fastest */
};

typedef LIST(struct level) level_list;

/* What makes the intervals of all these rows hold at once. NaN if one with times has none. */
struct margin rows_margin(row_list rows);

/* Numbers ascending, then words. An axis has several columns if it is a list of maps. Cases without
 * times, and those that the axis does not apply to, are left out. */
level_list profile_along(const struct sheet *sheet, row_list rows, key_list axis,
                         struct margin margin);
/* The same, for the values that are numbers. */
level_list profile_of_numbers(const struct sheet *sheet, row_list rows, const struct column *axis,
                              struct margin margin);

/* Whether `level` is shown to take more than `factor` times as long as `other`. */
bool level_exceeds(const struct level *level, double factor, const struct level *other);
