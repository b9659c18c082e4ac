/* Works out which names matter to what: to the work, to the problem, to each step and condition. */
#pragma once

#include "plan/target/target.h"

/* Sets the target's conditions, sets of slots and order of axes, and its steps' defines. */
void target_find_dependencies(struct target *target, struct errors *errors);

/* The set of the device's limits and of all names that need one. */
bool *target_names_on_limits(const struct target *target);
