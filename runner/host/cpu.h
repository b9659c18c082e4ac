/* Describes this machine's processor and memory. */
#pragma once

#include <sched.h>

#include "base/memory.h"

/* A set of cores for the CPU_*_S macros. One cpu_set_t ends at 1,024, and Linux at 8,192. */
struct core_mask {
    cpu_set_t sets[8];
};

const struct core_mask *host_mask(void); /* the affinity mask that the process started with */
/* The cores in host_mask. The second threads of SMT cores come after all the first threads. */
index_list host_cores(struct arena *arena);
size_t host_core_count(void); /* as many of those as a cgroup's quota can keep busy */
/* The value of a line of /proc/cpuinfo, such as "model name"; "" if there is none. */
NEVER_NULL const char *host_cpu_fact(struct arena *arena, const char *key);
NEVER_NULL const char *host_cpu_name(struct arena *arena);
size_t host_cache_bytes(void);      /* the largest that one core uses */
size_t host_all_caches_bytes(void); /* that of every allowed core, with each cache counted once */
size_t host_memory_bytes(void);     /* within a cgroup's limit */
double host_free_bytes(void);       /* available without swapping, within a cgroup's limit */
/* How many of the allowed cores were in use, on average, over the next `seconds`. */
double host_busy_cores(double seconds);

/* No core reads memory this fast, so a higher bandwidth per core is certainly a mistake. */
enum { HOST_PEAK_GB_PER_S_A_CORE = 256 };
