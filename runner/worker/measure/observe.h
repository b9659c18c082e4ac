/* Reads a case's counters and energy, in launches of their own that are checked but not timed. */
#pragma once

#include "worker/device/execution.h"

bool observe_job(struct execution *exec, struct failure *failure);
