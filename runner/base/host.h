/* Facts about this machine's processor and memory. */
#pragma once

#include "base/memory.h"

/* The cores in the affinity mask; the second threads of SMT cores come after all the first. */
index_list host_cores(struct arena *arena);
size_t host_core_count(void);
/* The value of a line of /proc/cpuinfo, such as "model name"; "" if there is none. */
NEVER_NULL const char *host_cpu_fact(struct arena *arena, const char *key);
NEVER_NULL const char *host_cpu_name(struct arena *arena);
size_t host_cache_bytes(void); /* the largest that one core uses */
size_t host_memory_bytes(void);

/* No core reads memory this fast, so more than this for each is a sure mistake. */
enum { HOST_PEAK_GB_PER_S_A_CORE = 256 };
