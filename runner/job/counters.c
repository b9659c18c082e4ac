#include "job/counters.h"

#include <string.h>

#include "base/text.h"

const struct counter_info counter_infos[] = {
    [COUNTER_ENERGY] = {"energy", "J", "what the whole card uses for one launch"},
    [COUNTER_POWER] = {"power", "W",
                       "what the whole card draws while it launches the case over and over"},
    [COUNTER_LOAD_COALESCING] = {"load_coalescing", "",
                                 "the share of the global memory fetched that the loads asked for"},
    [COUNTER_STORE_COALESCING] = {"store_coalescing", "", "the same for stores"},
    [COUNTER_BANK_CONFLICTS] = {"bank_conflicts", "",
                                "extra passes through shared memory that conflicts cost"},
    [COUNTER_L1_HIT_RATE] = {"l1_hit_rate", "",
                             "the share of accesses that a GPU's first-level cache served"},
    [COUNTER_L2_HIT_RATE] = {"l2_hit_rate", "",
                             "the share of accesses that a GPU's second-level cache served"},
    [COUNTER_DRAM_READ_BYTES] = {"dram_read_bytes", "bytes", "read from a GPU's memory"},
    [COUNTER_DRAM_WRITE_BYTES] = {"dram_write_bytes", "bytes", "written to a GPU's memory"},
    [COUNTER_ACHIEVED_OCCUPANCY] = {"achieved_occupancy", "",
                                    "warps that were resident, over the most that can be"},
    [COUNTER_CYCLES] = {"cycles", "", "of a GPU's clock, or of all the CPU's threads together"},
    [COUNTER_INSTRUCTIONS] = {"instructions", "", "executed; on a GPU, one for each warp"},
    [COUNTER_CACHE_MISSES] = {"cache_misses", "", "of a CPU's last-level cache"},
    [COUNTER_BRANCH_MISSES] = {"branch_misses", "", "branches that a CPU mispredicted"},
    [COUNTER_PAGE_FAULTS] = {"page_faults", "", "on a CPU"},
    [COUNTER_CONTEXT_SWITCHES] = {"context_switches", "",
                                  "times that a thread on a CPU gave up its core"},
};

static bool is_made_of(const char *string, const char *characters) {
    return *string && !string[strspn(string, characters)];
}

enum counter_id counter_named(const char *name) {
    enum { LONGEST_EVENT = sizeof "r0123456789abcdef" - 1 };
    for (enum counter_id counter_id = 0; counter_id < COUNTER_COUNT; counter_id++)
        if (string_equal(name, counter_infos[counter_id].name))
            return counter_id;
    if (strstr(name, "__") && is_made_of(name, "abcdefghijklmnopqrstuvwxyz0123456789_."))
        return COUNTER_GPU_METRIC;
    if (*name == 'r' && is_made_of(name + 1, "0123456789abcdef") && strlen(name) <= LONGEST_EVENT)
        return COUNTER_CPU_EVENT;
    return COUNTER_UNKNOWN;
}
