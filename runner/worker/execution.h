/* A job that is ready to launch, and the steps that measuring and producing share. */
#pragma once

#include "worker/device_context.h"

struct trial {
    struct rig *rig;
    const struct job *job;
    struct arena *arena;
    struct measurement *measurement;
    LIST(struct prepared_op *) kernels;
    struct check_function *check; /* NULL without one */
    struct thread_pool *pool;     /* for the host's work between launches; may be NULL */
    double shared_bytes;          /* the most that one of its kernels uses */
    bool has_private_memory;      /* some kernel keeps arrays outside its registers, or may */
    size_t own_threads;           /* of the process, that the job's code did not start */

    size_t input;        /* that the buffers hold */
    unsigned turn;       /* of the poison; each checked launch has the next */
    unsigned guard_turn; /* each change of input has the next */
    unsigned launches;
    double launch_ms, building_ms; /* of the latest launch */
    bool builds;                   /* the device builds each kernel as this launch starts it */
    const uint32_t *private_word;  /* fills stacks and shared memory before this launch; or NULL */
    bool times_steps;              /* a launch gives a time for each operation, not one for all */
    bool rest_is_intact;           /* inputs and guards were checked after the last launch */
    bool knows_cause;              /* of its failure, so a harder input is not to blame */
};

/* Starts on the first input. Release the trial even if this fails. */
bool trial_init(struct trial *trial, struct failure *failure);
void trial_release(struct trial *trial);
/* Prepares the operations again, if they hold copies of an input. */
bool trial_rebind(struct trial *trial, struct failure *failure);

/* Starts one operation. `timed_calls` is as for the driver's enqueue. */
bool trial_enqueue(struct trial *trial, size_t operation, unsigned timed_calls,
                   struct failure *failure);

/* Puts an input, and guards of that turn, in the buffers. With `rewrites`, also in those that hold
 * it already. This covers up any damage to them, so check_rest must have passed. */
bool trial_load_input(struct trial *trial, size_t input, unsigned guard_turn, bool rewrites,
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
/* The same, untimed, with `word` all over the kernels' stacks and shared memory. */
bool trial_launch_filled(struct trial *trial, uint32_t word, struct failure *failure);
