/* Filters, groups and ranks lists of rows. */
#pragma once

#include "results/results.h"

typedef LIST(const struct row *) row_list;
typedef LIST(row_list) group_list;

/* Groups the rows by `hashes`, which has a number for each row. The order of `rows` is kept. */
group_list rows_partition(struct arena *arena, row_list rows, const uint64_t *hashes);
group_list rows_group(struct arena *arena, row_list rows, uint64_t (*hash)(const struct row *));
uint64_t row_comparison_group(const struct row *row);
uint64_t row_problem(const struct row *row);
/* Equal for one variant on one backend, in any run. Under --device all, each device is apart. */
uint64_t row_target(const struct row *row);

/* A copy of the rows that are wanted; of all rows if `wanted` is NULL. */
row_list rows_filter(struct arena *arena, row_list rows, bool (*wanted)(const struct row *));
row_list rows_timed(struct arena *arena, row_list rows);
bool rows_have_times(row_list rows); /* one of them at least */
bool rows_are_unfinished(row_list rows);
/* The fastest row. If none has times, a failed row comes before a skipped one. NULL for no rows. */
const struct row *rows_fastest(row_list rows);
/* A copy with the fastest first, and those without times last. */
row_list rows_by_time(struct arena *arena, row_list rows);
/* The same two by what a search minimizes, which is the time unless it says otherwise. */
const struct row *rows_least_costly(row_list rows);
row_list rows_by_cost(struct arena *arena, row_list rows);
