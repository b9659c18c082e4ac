/* Runs a job: measures or observes a case, or produces the files of a setup or a reference. */
#pragma once

#include "worker/device/context.h"

/* Does what a job needs before its first launch, so that this can overlap a wait. */
bool run_stage(struct device_context *context, const struct request *request,
               struct failure *failure);
/* After run_stage. */
bool run_job(struct device_context *context, const struct request *request, struct arena *arena,
             struct measurement *measurement, struct failure *failure);
