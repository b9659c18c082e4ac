/* A job that is ready to launch, and the steps that measuring and producing share. */
#pragma once

#include "worker/rig.h"

struct trial {
    struct rig *rig;
    const struct job *job;
    struct arena *arena;
    struct measurement *measurement;
    LIST(struct kernel *) kernels;
    struct gang *gang; /* for the host's work between launches; may be NULL */
    unsigned launches;
    double building_ms;  /* of the latest launch */
    bool builds;         /* the device builds each kernel as this launch starts it */
    bool times_steps;    /* a launch gives a time for each operation, not one for all */
    bool rest_is_intact; /* inputs and guards were checked after the last launch */
};

/* Release the trial even if this fails. */
bool trial_init(struct trial *trial, struct failure *failure);
void trial_release(struct trial *trial);

/* Starts one operation. `timed_calls` is as for the driver's enqueue. */
bool trial_enqueue(struct trial *trial, size_t operation, unsigned timed_calls,
                   struct failure *failure);

/* Poisons the outputs, restores what is to be restored, and evicts as `cache` says. */
bool trial_reset(struct trial *trial, enum cache_mode cache, struct failure *failure);
/* Starts all operations. */
bool trial_start(struct trial *trial, unsigned timed_calls, struct failure *failure);
/* Starts them and waits, under the job's deadline. */
bool trial_run(struct trial *trial, unsigned timed_calls, struct failure *failure);
/* Resets and runs. */
bool trial_launch(struct trial *trial, enum cache_mode cache, unsigned timed_calls,
                  struct failure *failure);
