/* The counters that `observe` can name. Each backend maps them to its own. */
#pragma once

#include "base/memory.h"

enum counter_id {
    COUNTER_ENERGY,
    COUNTER_POWER,
    COUNTER_LOAD_COALESCING,
    COUNTER_STORE_COALESCING,
    COUNTER_BANK_CONFLICTS,
    COUNTER_L1_HIT_RATE,
    COUNTER_L2_HIT_RATE,
    COUNTER_DRAM_READ_BYTES,
    COUNTER_DRAM_WRITE_BYTES,
    COUNTER_ACHIEVED_OCCUPANCY,
    COUNTER_CYCLES,
    COUNTER_INSTRUCTIONS,
    COUNTER_CACHE_MISSES,
    COUNTER_BRANCH_MISSES,
    COUNTER_PAGE_FAULTS,
    COUNTER_CONTEXT_SWITCHES,
    COUNTER_COUNT,
    COUNTER_GPU_METRIC = COUNTER_COUNT, /* as in dram__bytes_read.sum */
    COUNTER_CPU_EVENT,                  /* r and hex digits, as in r01c2 */
    COUNTER_UNKNOWN,
};

struct counter_info {
    const char *name, *unit, *help;
};

extern const struct counter_info counter_infos[COUNTER_COUNT];

enum counter_id counter_named(const char *name);

static inline bool counter_is_energy(enum counter_id counter) {
    return counter == COUNTER_ENERGY || counter == COUNTER_POWER;
}
