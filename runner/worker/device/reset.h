/* Puts a job's buffers in the state in which a launch must find them. */
#pragma once

#include "worker/device/execution.h"

/* Poisons the outputs, and restores what a launch may change. In the host's memory, also flushes
 * every buffer from the caches unless `cache` is warm. */
bool reset_outputs(const struct execution *exec, enum cache_mode cache, struct failure *failure);

/* Writes the execution's present input and guard pattern. With `rewrites`, that includes the
 * buffers that hold the input already. */
bool reset_inputs(const struct execution *exec, bool rewrites, struct failure *failure);
