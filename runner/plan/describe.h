/* How a case appears in the results. */
#pragma once

#include "plan/plan.h"

/* Sets the plan's settings, and each branch's slots. */
void parameters_collect(struct plan *plan);

/* These are of the case at the branch's point, on the plan's present lineup. If the branch has no
 * points, only variant and backend have a value. */
bool parameter_read(const struct plan *plan, struct branch *branch, size_t parameter,
                    struct value *value, struct error *error);
bool summary_id(const struct plan *plan, struct branch *branch, uint64_t *id, struct error *error);
bool summary_make(const struct plan *plan, struct branch *branch, struct arena *arena,
                  struct case_summary *summary, struct error *error);
