/* Reads a target's `buffers` into specs. */
#pragma once

#include "plan/target/target.h"

/* Adds the symbol NAME.count for each buffer. */
void target_declare_counts(struct target *target);
/* Needs the symbols bound, and adds to them what each NAME.count uses. */
void target_read_buffers(struct target *target, struct errors *errors);
