/* Goes through a plan's cases: to keep them, to count them, or to find the files that they read. */
#pragma once

#include "plan/plan.h"

/* Lists the cases, and checks that each one's jobs can be made. */
bool plan_expand(struct plan *plan, struct error *error);
/* Keeps no case, and checks only the first few of each variant. */
bool plan_count(struct plan *plan, size_t *count, struct error *error);

/* For cases too many to list: adds to `files` each file that a path or a flag can name, by going
 * through only the axes in that text. The other axes keep the iterator's last values. A missing
 * file may belong to no case, and is left out. */
void paths_explore(struct files *files, struct case_iterator *iterator);
