/* Describes cases and numbers in words, naming only what tells the cases apart. */
#pragma once

#include "analysis/dataset/axes.h"

/* The row's value in a column, or that value's label. */
NEVER_NULL const char *describe_setting(const struct dataset *data, const struct row *row,
                                        const struct column *column);
/* Such as "tiled, cuda, block=256". */
NEVER_NULL const char *describe_row(const struct dataset *data, const struct row *row,
                                    key_list keys);
/* Like describe_row, but a single key is not named. */
NEVER_NULL const char *describe_briefly(const struct dataset *data, const struct row *row,
                                        key_list keys);
/* Names a group of rows by its keys, and by its device only if the backend does not imply it. This
 * reads every row, so for many groups call keys_worth_naming once and use describe_row. */
NEVER_NULL const char *describe_group(const struct dataset *data, row_list group, key_list keys);
/* What sets some rows apart from all of them, such as "cuda, block=2048 to 65536". */
NEVER_NULL const char *describe_rows(const struct dataset *data, row_list rows, key_list keys);
/* Says which axes and failures are hidden if each of the `cells`, which hold these rows, shows only
 * its fastest case. Empty if none are. */
NEVER_NULL const char *describe_hidden_axes(const struct dataset *data, row_list rows,
                                            group_list cells);
/* Such as "12 cases: 10 ok, 2 wrong". */
NEVER_NULL const char *describe_statuses(const struct dataset *data);
/* The devices that ran the rows, such as "cuda on NVIDIA H100". */
NEVER_NULL const char *describe_devices(const struct dataset *data, row_list rows);
/* A title, with each $name or ${name} replaced by its values in the rows. */
NEVER_NULL const char *describe_title(const struct dataset *data, row_list rows, const char *title);
/* Checks that each $name in `title`, which may be NULL, is a column. */
bool describe_check_title(const struct dataset *data, const struct node *title,
                          struct error *error);

/* Such as "1 case" and "3 cases". */
NEVER_NULL const char *describe_count(struct arena *arena, size_t count, const char *noun);
/* Such as "12.1 to 12.5 us"; empty without an interval. */
NEVER_NULL const char *describe_interval(struct arena *arena, struct estimate time);
/* A number in the unit of a measure, such as "1.20 ms" or "850 GB/s"; empty for NaN. */
NEVER_NULL const char *describe_measure(struct arena *arena, enum column_id measure, double number);
/* A cell for a table. What was observed is rounded and has its unit, as in "9.43 mJ". */
NEVER_NULL const char *describe_cell(struct arena *arena, const struct column *column,
                                     struct value cell);

/* A ratio of times is described as a percentage below this value, and as a factor from it on. */
static const double DESCRIBED_AS_TIMES = 1.95;
/* Such as "12%" and "3.1 times". */
NEVER_NULL const char *describe_factor(struct arena *arena, double ratio);
/* Such as "12% longer" and "3.1 times as long". */
NEVER_NULL const char *describe_longer(struct arena *arena, double ratio);
/* A percentage, rounded up so that it is still a bound. */
NEVER_NULL const char *describe_bound(struct arena *arena, double ratio);
