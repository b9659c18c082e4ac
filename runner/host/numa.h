/* This machine's NUMA nodes, through libnuma. The library is loaded on first use. */
#pragma once

#include "base/memory.h"

/* False without libnuma, or if the system does not let this process place its memory. The other
 * functions need it to be true. */
bool numa_is_available(void);

int numa_node_of_core(size_t core);
index_list numa_allowed_nodes(struct arena *arena); /* whose memory the cpuset allows */
int numa_distance_between(size_t node, size_t other);

/* Pages that are touched later go to the nodes in turn, or else wherever there is room. */
bool numa_prefer(void *start, size_t size, index_list nodes);

/* Adds to `counts[node]` for each page that is on a node below `node_count`. */
void numa_count_pages(const void *start, size_t size, size_t *counts, size_t node_count);
