/* The columns of results.csv, with their names, units and meanings. */
#pragma once

/* The columns that are not parameters. `case` comes before the parameters, and the rest after. */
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
    COLUMN_PROBLEM,
    COLUMN_STAGE,
    COLUMN_WINNER,
    COLUMN_PIPELINE,
    COLUMN_SPEEDUP, /* this and the next three exist only with a baseline */
    COLUMN_SPEEDUP_LOW,
    COLUMN_SPEEDUP_HIGH,
    COLUMN_BASELINE_CASE,
    COLUMN_COUNT,
    /* Added after the first release, so a user's name may shadow these. */
    COLUMN_FIRST_ADDED = COLUMN_COMPARED_SHARE,
    COLUMN_NONE = COLUMN_COUNT,
    COLUMN_OBSERVED, /* a column for each name under `observe` comes last */
};

struct column_info {
    const char *name, *unit, *help;
};

extern const struct column_info column_infos[COLUMN_COUNT];
