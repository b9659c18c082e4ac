/* Reads a target's `buffers` into specs. */
#pragma once

#include "plan/target/target.h"

void target_read_buffers(struct target *target, struct errors *errors);
