/* The results as a table: the columns of results.csv, and each row's cells. */
#pragma once

#include "results/results.h"

/* The columns that are not settings. `case` comes before the settings, and the rest after. */
enum measure {
    MEASURE_CASE,
    MEASURE_STATUS,
    MEASURE_REASON,
    MEASURE_TIME,
    MEASURE_CI_LOW,
    MEASURE_CI_HIGH,
    MEASURE_MIN,
    MEASURE_SAMPLES,
    MEASURE_RESTARTS,
    MEASURE_BEST,
    MEASURE_GB_PER_S,
    MEASURE_GFLOP_PER_S,
    MEASURE_ITEMS_PER_S,
    MEASURE_COMPILE,
    MEASURE_UPLOAD,
    MEASURE_DOWNLOAD,
    MEASURE_REGISTERS,
    MEASURE_SHARED,
    MEASURE_LOCAL,
    MEASURE_OCCUPANCY,
    MEASURE_MAX_ERROR,
    MEASURE_TIMER,
    MEASURE_WARNINGS,
    MEASURE_SPILLED,
    MEASURE_OCCUPANCY_BOUND,
    MEASURE_WAVES,
    MEASURE_KERNEL_MAX_BLOCK,
    MEASURE_BLOCK_MULTIPLE,
    MEASURE_MEMORY_SHARE,
    MEASURE_ARITHMETIC_SHARE,
    MEASURE_COMPARED_SHARE,
    MEASURE_COUNT,
    /* Added after the first release, so a user's name may shadow these. */
    MEASURE_FIRST_ADDED = MEASURE_COMPARED_SHARE,
    MEASURE_NONE = MEASURE_COUNT,
    MEASURE_OBSERVED, /* a column for each name under `observe` comes last */
};

struct measure_info {
    const char *name, *unit, *help;
};

extern const struct measure_info measures[MEASURE_COUNT];

struct column {
    const char *name;
    enum measure measure;
    const struct setting *setting; /* NULL for a pure measure; `timer` is both */
};

typedef LIST(struct column) column_list;

/* All columns in order, hidden settings too. They point into the results. */
column_list columns_of(struct arena *arena, const struct results *results);
bool column_is_hidden(const struct column *column);

/* The arena holds a word that the row does not. */
struct value column_cell(struct arena *arena, const struct results *results, const struct row *row,
                         const struct column *column);
/* What a measure that depends on time would be at `time_us`: the time itself, or a rate. */
double measure_at(enum measure measure, const struct row *row, double time_us);

/* A rate up to this many times a ceiling is at that ceiling: both have their errors. */
#define AT_CEILING 1.1

/* As measure_at, for printing. A share is at most 1, and NaN for a case that is beyond its ceiling:
 * that ceiling does not apply to it. */
double measure_shown_at(enum measure measure, const struct row *row, double time_us);
