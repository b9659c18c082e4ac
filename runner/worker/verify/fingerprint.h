/* Sums up the outputs that have no reference in three numbers, so that cases can be compared. */
#pragma once

#include "worker/device/execution.h"

/* Sets the METRIC_OUTPUT_* metrics from the last launch, if some output has no reference. */
bool fingerprint_take(struct execution *exec, struct failure *failure);
