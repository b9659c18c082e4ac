/* Measures the energy that a GPU uses to run a job, through NVML. */
#pragma once

#include "worker/device/execution.h"

struct energy {
    double joules, watts; /* for one launch; NaN if they cannot be measured */
    const char *absence;  /* why they are NaN */
};

/* Fails only if the job does. */
bool energy_measure(struct execution *exec, struct energy *energy, struct failure *failure);
