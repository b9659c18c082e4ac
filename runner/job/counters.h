/* What `observe` can name. Each backend maps these to its own counters. */
#pragma once

#include "base/memory.h"

enum observable {
    OBSERVABLE_ENERGY,
    OBSERVABLE_POWER,
    OBSERVABLE_LOAD_COALESCING,
    OBSERVABLE_STORE_COALESCING,
    OBSERVABLE_BANK_CONFLICTS,
    OBSERVABLE_L1_HIT_RATE,
    OBSERVABLE_L2_HIT_RATE,
    OBSERVABLE_DRAM_READ_BYTES,
    OBSERVABLE_DRAM_WRITE_BYTES,
    OBSERVABLE_ACHIEVED_OCCUPANCY,
    OBSERVABLE_CYCLES,
    OBSERVABLE_INSTRUCTIONS,
    OBSERVABLE_CACHE_MISSES,
    OBSERVABLE_BRANCH_MISSES,
    OBSERVABLE_PAGE_FAULTS,
    OBSERVABLE_CONTEXT_SWITCHES,
    OBSERVABLE_COUNT,
    OBSERVABLE_GPU_METRIC = OBSERVABLE_COUNT, /* as in dram__bytes_read.sum */
    OBSERVABLE_CPU_EVENT,                     /* r and hex digits, as in r01c2 */
    OBSERVABLE_UNKNOWN,
};

struct observable_info {
    const char *name, *unit, *help;
};

extern const struct observable_info observables[OBSERVABLE_COUNT];

enum observable observable_named(const char *name);
