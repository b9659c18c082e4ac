/* The user's Python interpreter. It imports an array library once, and then forks the workers that
 * need Python. The other end is backend/python/embedded/__main__.py. */
#pragma once

#include "base/process.h"
#include "job/job.h"

struct interpreter {
    /* Libraries choose their number of threads as they are imported. */
    enum array_library arrays;
    size_t threads;
    const char *folder;     /* for its files */
    struct process process; /* its id is 0 unless it is running */
    int channel;
};

/* A zeroed one is empty. */
struct interpreters {
    struct arena arena;
    LIST(struct interpreter *) all;
};

/* These give NULL if no Python is needed. The interpreter may not have started. */
struct interpreter *interpreter_for_program(struct interpreters *interpreters, const char *scratch,
                                            const struct program *program);
struct interpreter *interpreter_for_job(struct interpreters *interpreters, const char *scratch,
                                        const struct job *job);
void interpreters_release(struct interpreters *interpreters);

/* Does nothing if it is running. If there is no such Python, the status is `skipped`. */
bool interpreter_start(struct interpreter *interpreter, struct failure *failure);
/* Like process_start for a worker. Uses only the setup's environment and its three descriptors. */
bool interpreter_fork(struct interpreter *interpreter, struct process *process,
                      const struct process_setup *setup, struct error *error);
