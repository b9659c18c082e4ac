/* How a case appears in the results. Private to matrix/. */
#pragma once

#include "matrix/plan.h"

/* Sets the plan's settings, and each branch's slots. */
void settings_collect(struct plan *plan);
/* The settings' values at the branch's point. Without a point, only variant and backend have one.
 */
bool settings_read(const struct plan *plan, struct branch *branch, bool has_point,
                   struct value *values, struct error *error);

bool summary_make(const struct plan *plan, struct branch *branch, bool has_point,
                  struct arena *arena, struct case_summary *summary, struct error *error);
