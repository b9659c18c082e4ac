/* Declares the names that a target's expressions can use: the user's, modes and launch sizes. */
#pragma once

#include "plan/target/target.h"

void target_declare_names(struct target *target, struct errors *errors);

/* Whether no parameter or define may have the name. */
bool name_is_reserved(const char *name);
