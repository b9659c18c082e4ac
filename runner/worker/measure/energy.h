/* What a GPU uses to run a job, from NVML. */
#pragma once

#include "worker/device/execution.h"

struct energy {
    double joules, watts; /* for one launch; NaN where ... */
    const char *absence;  /* ... this says why, as a counter's does */
};

/* Fails only if the job does. */
bool energy_measure(struct execution *exec, struct energy *energy, struct failure *failure);
