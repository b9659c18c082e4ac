/* The axes of some cases: which of them vary, over what values, and in what role. */
#pragma once

#include "analysis/dataset/dataset.h"

/* The distinct values of a column other than none: numbers ascending, then words as they come. */
value_list column_values(const struct dataset *data, row_list rows, const struct column *column);
size_t column_count_numbers(const struct dataset *data, row_list rows, const struct column *column);
/* How many of the rows have one of the values. */
size_t column_count_among(const struct dataset *data, row_list rows, const struct column *column,
                          value_list values);
bool column_has_numbers(const struct dataset *data, row_list rows, const struct column *column);
bool column_varies(const struct dataset *data, row_list rows, const struct column *column);

/* The axes that have several values in these rows, without a device that the backend implies. */
key_list axes_varying(const struct dataset *data, row_list rows);
/* Whether rows that agree on `keys` always agree on `column`. */
bool keys_determine(const struct dataset *data, row_list rows, key_list keys,
                    const struct column *column);
/* Drops the device from `keys` if they include the backend, and each backend has one device. */
key_list keys_worth_naming(const struct dataset *data, key_list keys);
/* Whether each value of the axis gives a different problem, as a size does. */
bool axis_changes_problem(const struct dataset *data, row_list rows, const struct column *axis);
/* The varying axes for which that holds. */
key_list axes_of_problem(const struct dataset *data, row_list rows);
/* The other varying axes whose values are words, such as the variant and the backend. */
key_list axes_of_rivals(const struct dataset *data, row_list rows);

/* The axes that vary, by role. Among numeric axes, the one with most values comes first. */
struct roles {
    key_list kinds;    /* words, or too few numbers for a line */
    key_list sizes;    /* numbers that change the problem */
    key_list tunables; /* numbers that change how it is solved */
};

struct roles axes_roles(const struct dataset *data, row_list rows);
