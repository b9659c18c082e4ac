/* The results as a table: the columns of results.csv, and each row's cells. */
#pragma once

#include "results/results.h"

/* The columns that are not settings. `case` comes before the settings, and the rest after. */
enum column_id {
    COLUMN_CASE,
    COLUMN_STATUS,
    COLUMN_REASON,
    COLUMN_TIME,
    COLUMN_CI_LOW,
    COLUMN_CI_HIGH,
    COLUMN_MIN,
    COLUMN_SAMPLES,
    COLUMN_RESTARTS,
    COLUMN_BEST,
    COLUMN_GB_PER_S,
    COLUMN_GFLOP_PER_S,
    COLUMN_ITEMS_PER_S,
    COLUMN_COMPILE,
    COLUMN_UPLOAD,
    COLUMN_DOWNLOAD,
    COLUMN_REGISTERS,
    COLUMN_SHARED,
    COLUMN_LOCAL,
    COLUMN_OCCUPANCY,
    COLUMN_MAX_ERROR,
    COLUMN_TIMER,
    COLUMN_WARNINGS,
    COLUMN_SPILLED,
    COLUMN_OCCUPANCY_BOUND,
    COLUMN_WAVES,
    COLUMN_KERNEL_MAX_BLOCK,
    COLUMN_BLOCK_MULTIPLE,
    COLUMN_MEMORY_SHARE,
    COLUMN_ARITHMETIC_SHARE,
    COLUMN_COMPARED_SHARE,
    COLUMN_COUNT,
    /* Added after the first release, so a user's name may shadow these. */
    COLUMN_FIRST_ADDED = COLUMN_COMPARED_SHARE,
    COLUMN_NONE = COLUMN_COUNT,
    COLUMN_OBSERVED, /* a column for each name under `observe` comes last */
};

struct column_info {
    const char *name, *unit, *help;
};

extern const struct column_info measures[COLUMN_COUNT];

struct column {
    const char *name;
    enum column_id measure;
    const struct parameter_column *setting; /* NULL for a pure measure; `timer` is both */
};

typedef LIST(struct column) column_list;

/* All columns in order, hidden settings too. They point into the results. */
column_list columns_of(struct arena *arena, const struct results *results);
bool column_is_hidden(const struct column *column);

/* The arena holds a word that the row does not. */
struct value column_cell(struct arena *arena, const struct results *results, const struct row *row,
                         const struct column *column);
/* What a measure that depends on time would be at `time_us`: the time itself, or a rate. */
double column_value(enum column_id measure, const struct row *row, double time_us);

/* A rate up to this many times a ceiling is at that ceiling: both have their errors. */
#define AT_CEILING 1.1

/* As measure_at, for printing. A share is at most 1, and NaN for a case that is beyond its ceiling:
 * that ceiling does not apply to it. */
double column_shown_value(enum column_id measure, const struct row *row, double time_us);
