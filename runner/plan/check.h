/* Looks for mistakes that no single target or case shows. */
#pragma once

#include "plan/plan.h"

/* Refuses axes that reach no kernel, whose cases would all be the same. */
void plan_check_unused_axes(const struct plan *plan, struct errors *errors);
