/* Places a kernel's threads on cores, and a buffer's pages on NUMA nodes. `cores` are those that
 * the process may use. A placement that the machine does not grant fails with `skipped`. */
#pragma once

#include "backend/api/pages.h"
#include "job/job.h"

/* Gives the cores in the order in which a team's threads take them. */
bool placement_order_cores(struct arena *arena, index_list cores, enum pinning pinning,
                           index_list *ordered, struct failure *failure);

/* As pages_map. If the buffer states a placement, this also touches and checks its pages. */
bool placement_map(struct memory *memory, const struct buffer *buffer, index_list cores,
                   struct failure *failure);
/* Asks the system where the pages really are. */
bool placement_check(const struct memory *memory, const struct buffer *buffer, index_list cores,
                     struct failure *failure);
