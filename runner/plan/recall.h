/* Says how a measured case was compiled, from its parameters alone. It needs no device. */
#pragma once

#include "plan/plan.h"

/* Sets the program's source, kernel, flags and defines, with words as the language spells them.
 * For a case with steps, the defines are the case's own, the source and flags are its first step's,
 * and there is no kernel. `values` has one for each of the `parameters`. */
bool plan_recall_program(const struct plan *plan, parameter_columns parameters,
                         const struct value *values, struct arena *arena, struct program *program,
                         struct error *error);
