/* Runs a job's operations in order, each on its stream. */
#pragma once

#include "worker/execution.h"

/* Whether it is more than one kernel launch, and so is timed as a span. */
bool job_is_pipeline(const struct job *job);
/* Whether the host does some of its work, which a device's own timer may not see: a call, or
 * staging pageable memory. */
bool job_has_host_work(const struct job *job);

/* Whether the user's code runs in the worker's own process, where it can start threads or keep
 * files. */
bool job_runs_host_code(const struct job *job);

/* The operations from `first` up to `end`, and then a wait. If `is_timed`, they give one time. */
bool pipeline_run(struct trial *trial, size_t first, size_t end, bool is_timed,
                  struct failure *failure);
/* Each operation alone, giving a time for each. */
bool pipeline_run_apart(struct trial *trial, struct failure *failure);
