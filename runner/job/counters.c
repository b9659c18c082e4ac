#include "job/counters.h"

#include <string.h>

#include "base/text.h"

const struct observable_info observables[] = {
    {"energy", "J", "what the whole card uses for one launch"},
    {"power", "W", "what the whole card draws while it launches the case over and over"},
    {"load_coalescing", "", "the share of the global memory fetched that the loads asked for"},
    {"store_coalescing", "", "the same for stores"},
    {"bank_conflicts", "", "extra passes through shared memory that conflicts cost"},
    {"l1_hit_rate", "", "the share of accesses that a GPU's first-level cache served"},
    {"l2_hit_rate", "", "the share of accesses that a GPU's second-level cache served"},
    {"dram_read_bytes", "bytes", "read from a GPU's memory"},
    {"dram_write_bytes", "bytes", "written to a GPU's memory"},
    {"achieved_occupancy", "", "warps that were resident, over the most that can be"},
    {"cycles", "", "of a GPU's clock, or of all the CPU's threads together"},
    {"instructions", "", "executed; on a GPU, one for each warp"},
    {"cache_misses", "", "of a CPU's last-level cache"},
    {"branch_misses", "", "branches that a CPU mispredicted"},
    {"page_faults", "", "on a CPU"},
    {"context_switches", "", "times that a thread on a CPU gave up its core"},
};

static bool is_made_of(const char *string, const char *characters) {
    return *string && !string[strspn(string, characters)];
}

enum observable observable_named(const char *name) {
    enum { LONGEST_EVENT = sizeof "r0123456789abcdef" - 1 };
    for (enum observable observable = 0; observable < OBSERVABLE_COUNT; observable++)
        if (string_equal(name, observables[observable].name))
            return observable;
    if (strstr(name, "__") && is_made_of(name, "abcdefghijklmnopqrstuvwxyz0123456789_."))
        return OBSERVABLE_GPU_METRIC;
    if (*name == 'r' && is_made_of(name + 1, "0123456789abcdef") && strlen(name) <= LONGEST_EVENT)
        return OBSERVABLE_CPU_EVENT;
    return OBSERVABLE_UNKNOWN;
}
