/* The results as a table: the columns of results.csv, and each row's cells. */
#pragma once

#include "results/results.h"

struct column {
    const char *name;
    enum column_id id;
    const struct parameter_column *parameter; /* NULL for a pure measure; `timer` is both */
};

typedef LIST(struct column) column_list;

/* All columns in order, hidden settings too. They point into the results. */
column_list columns_of(struct arena *arena, const struct results *results);
bool column_is_hidden(const struct column *column);

/* The arena holds a word that the row does not. */
struct value column_cell(struct arena *arena, const struct results *results, const struct row *row,
                         const struct column *column);
/* What a measure that depends on time would be at `time_us`: the time itself, or a rate. */
double column_value(enum column_id id, const struct row *row, double time_us);

/* A rate up to this many times a ceiling is at that ceiling: both have their errors. */
#define AT_CEILING 1.1

/* As measure_at, for printing. A share is at most 1, and NaN for a case that is beyond its ceiling:
 * that ceiling does not apply to it. */
double column_shown_value(enum column_id id, const struct row *row, double time_us);
