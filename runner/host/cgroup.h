/* The limits that a container or a scheduler sets on this process, in cgroups v1 or v2.
 * Each is the tightest of its group and that group's ancestors, and INFINITY if there is none. */
#pragma once

double cgroup_cores(void); /* processor time for each unit of wall time */
double cgroup_memory_bytes(void);
double cgroup_free_bytes(void); /* the limit, less what cannot be reclaimed without swapping */
