/* Runs a job: measures or observes a case, or produces the files of a setup or a reference. */
#pragma once

#include "worker/execution.h"

/* Does what a job needs before its first launch, so that this can overlap a wait. */
bool run_stage(struct rig *rig, const struct request *request, struct failure *failure);
/* After run_stage. */
bool run_job(struct rig *rig, const struct request *request, struct arena *arena,
             struct measurement *measurement, struct failure *failure);

bool trial_measure(struct trial *trial, struct timer_info timer_info, unsigned restart,
                   struct failure *failure);
bool trial_observe(struct trial *trial, struct failure *failure);
bool trial_produce(struct trial *trial, struct failure *failure);
/* Two parts of that. Saving adds a mask if some elements are unwritten. */
bool trial_find_sensitivity(struct trial *trial, struct failure *failure);
bool trial_save(struct trial *trial, const struct slot *slot, const void *bytes, size_t size,
                index_list unwritten, struct failure *failure);
