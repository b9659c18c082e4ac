/* Looks for mistakes that no single target or case shows. */
#pragma once

#include "plan/plan.h"

/* Refuses the axes, launch options and names under `also_check` that reach no kernel. */
void plan_check_unused_axes(const struct plan *plan, struct errors *errors);

/* After a failure, adds to `error` the mistakes in each target's files and first cases. Returns
 * false. */
bool plan_find_more_errors(struct plan *plan, struct error *error);
