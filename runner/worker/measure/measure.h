/* Times a case: warm-up, samples and status. Every timed launch starts from poisoned outputs, and
 * is checked. */
#pragma once

#include "worker/device/execution.h"

bool measure_job(struct execution *exec, unsigned restart, struct failure *failure);
