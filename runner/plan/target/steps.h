/* Reads what each step of a task compiles, and what it passes to its kernel, call or copy. */
#pragma once

#include "plan/target/target.h"

void target_read_steps(struct target *target, enum scope scope, struct errors *errors);
