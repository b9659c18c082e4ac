/* A job that is bound to a device and ready to launch. Cases, setups and references all use it. */
#pragma once

#include "worker/device/context.h"

struct execution {
    struct device_context *context;
    const struct job *job;
    struct arena *arena;
    struct measurement *measurement;
    struct timer_info timer_info;
    context_list devices; /* that the job uses; the first is `context` */
    LIST(struct prepared_op *) ops;
    struct prepared_op *graph;    /* of all operations; NULL until it is captured */
    struct check_function *check; /* NULL without one */
    struct thread_pool *pool;     /* for the host's work between launches; may be NULL */
    double shared_bytes;          /* the most that one of its kernels uses */
    double pipeline_ms;           /* of all operations together; NaN without pipelines */
    bool has_private_memory;      /* some kernel keeps arrays outside its registers, or may */
    bool has_images;
    size_t own_threads; /* the process's threads that the job's code did not start */

    size_t input;           /* the input that the buffers hold */
    unsigned pattern;       /* of the poison; it advances with each checked launch */
    unsigned guard_pattern; /* advances with each change of input */
    unsigned launches;
    double launch_ms, building_ms; /* of the latest launch */
    bool builds;                   /* the device builds each kernel as this launch starts it */
    const uint32_t *private_word;  /* fills stacks and shared memory before this launch; or NULL */
    bool times_steps;              /* a launch gives a time for each operation, not one for all */
    bool inputs_and_guards_ok;     /* both have been checked since the last launch */
    bool knows_cause; /* the failure has a known cause, so a harder input is not blamed */
};

/* Loads the first input and prepares the operations. Release the execution even if this fails. */
bool execution_init(struct execution *exec, struct failure *failure);
void execution_release(struct execution *exec);

/* Writes an input and a guard pattern to the buffers; with `rewrites`, even to those that hold that
 * input already. This hides any damage, so check_inputs_and_guards must have passed. */
bool execution_load_input(struct execution *exec, size_t input, unsigned guard_pattern,
                          bool rewrites, struct failure *failure);
/* Poisons the outputs, restores what is to be restored, and evicts as `cache` says. */
bool execution_reset(struct execution *exec, enum cache_mode cache, struct failure *failure);
bool execution_wait(const struct execution *exec, struct failure *failure); /* for all devices */
/* Starts all operations and waits, under the job's deadline. */
bool execution_run(struct execution *exec, unsigned timed_calls, struct failure *failure);
/* Resets and runs. */
bool execution_launch(struct execution *exec, enum cache_mode cache, unsigned timed_calls,
                      struct failure *failure);
/* Resets and runs, untimed, with `word` all over the kernels' stacks and shared memory. */
bool execution_launch_filled(struct execution *exec, uint32_t word, struct failure *failure);

/* Takes the times of the `count` timed launches since the last call. */
bool execution_collect(struct execution *exec, double *times_us, size_t count,
                       struct failure *failure);

/* Whether the user's code runs in the worker's own process, where it can start threads or keep
 * files. */
bool job_runs_host_code(const struct job *job);
/* Counts the process's threads outside the pool. Gives 0 for a job that cannot start any. */
size_t execution_count_threads(const struct execution *exec);
