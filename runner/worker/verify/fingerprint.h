/* Three numbers that tell whether two cases gave the same outputs, where no reference does. */
#pragma once

#include "worker/device/execution.h"

/* Sets the FACT_OUTPUT facts from the last launch, if some output has no reference. */
bool fingerprint_take(struct execution *exec, struct failure *failure);
