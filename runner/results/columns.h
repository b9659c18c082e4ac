/* The results as a table: the columns of results.csv, and each row's cells. */
#pragma once

#include "results/results.h"

struct column {
    const char *name;
    enum column_id id;
    const struct parameter_column *parameter; /* NULL for a measured column; `timer` is both */
};

typedef LIST(struct column) column_list;

/* All columns in order, with hidden parameters too. They point into the results. */
column_list columns_of(struct arena *arena, const struct results *results);
bool column_is_hidden(const struct column *column);

/* A string that the row does not hold is made in the arena. */
struct value column_cell(struct arena *arena, const struct results *results, const struct row *row,
                         const struct column *column);
/* The cell of a measured column of numbers, or NaN. */
double column_number(enum column_id id, const struct row *row);
/* The value that a column would have at `time_us`: the time itself, a rate or a share. */
double column_value(enum column_id id, const struct row *row, double time_us);

/* A rate up to this many times a ceiling counts as at that ceiling, since both have noise. */
#define AT_CEILING 1.1

/* Like column_value, for printing. A share is at most 1. It is NaN for a case that is far above its
 * ceiling, since that ceiling cannot apply to the case. */
double column_shown_value(enum column_id id, const struct row *row, double time_us);
