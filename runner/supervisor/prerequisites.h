/* Decides whether a case can go ahead: it must fit its device and the host's memory, and its
 * compiles, setup and reference must have succeeded. */
#pragma once

#include "supervisor/supervisor.h"

/* The result under that key for the current devices. A new key gets a pending one. */
struct prerequisite *prerequisite_find(struct supervisor *supervisor, uint64_t key);
struct prerequisite prerequisite_of_reply(struct arena *arena, const struct child *child);

/* The steps of a case, in order. */
enum case_stage {
    CASE_STAGE_COMPILE,
    CASE_STAGE_SETUP = SCOPE_SETUP,
    CASE_STAGE_REFERENCE = SCOPE_REFERENCE,
    CASE_STAGE_MEASURE, /* a check function runs as part of this */
};

/* Whether the case's jobs fit their devices, and every stage before `stage` has succeeded. If not,
 * `blocker` says why. */
bool case_is_ready(struct supervisor *supervisor, size_t row, const struct case_jobs *jobs,
                   enum case_stage stage, struct arena *arena, struct prerequisite *blocker);
/* How many combinations of `also_check` the case has yet to pass. */
size_t case_other_value_count(const struct supervisor *supervisor, size_t row);
/* Whether the ceilings of the row's device must be measured before the row is. */
bool ceilings_are_due(const struct results *results, const struct row *row);

/* Fails with `invalid` if the machine would have to swap, or a cgroup would kill the worker. */
bool host_memory_fits(const struct device_info *device, const struct job *job, double free_bytes,
                      struct failure *failure);
