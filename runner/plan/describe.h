/* How cases appear in the results: the parameter columns, and the summary of each case. */
#pragma once

#include "plan/plan.h"

/* Merges all targets' names into the plan's `parameters`, and sets their `parameter_slots`. */
void parameters_collect(struct plan *plan);

bool summary_make(struct bound_case *bound, struct arena *arena, struct case_summary *summary,
                  struct error *error);
