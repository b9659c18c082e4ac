/* Runs the jobs that a case needs before it is measured: setups, references, and its own launches
 * at other values. Each distinct one runs once. Private to supervisor/. */
#pragma once

#include "supervisor/prerequisites.h"

/* These jobs get workers of their own: PoCL, for one, hides a division by zero anywhere in its
 * process. A case's own job, which may be wrong in any way, does not share one with a reference. */
struct reference_workers {
    struct child *workers[2][BACKEND_COUNT];
    size_t row_count; /* the batch's rows, for the progress line */
    size_t rows_done;
    bool has_begun;
};

/* One case, while its setup and reference are run or looked up. */
struct preparation {
    struct supervisor *supervisor;
    size_t row;
    unsigned restart;
    struct reference_workers *helpers; /* NULL to run nothing, and leave pending what has not run */
    struct arena *arena;
    struct error *error;
};

/* A draw's jobs, and how its setup and reference turned out. */
struct drawn {
    struct draw draw;
    struct case_jobs jobs;
    struct prerequisite result; /* the first failure, or else the reference's result */
};

/* Runs a draw's setup and reference. `timeout_s` shortens their deadline, unless it is 0. */
bool references_run(const struct preparation *preparation, struct draw draw, double timeout_s,
                    struct drawn *drawn);
/* Runs the case's own job at one combination of `also_check`. A skipped one counts as `ok`. */
bool references_check_other_values(const struct preparation *preparation, size_t combination,
                                   struct drawn *drawn);

/* Runs all such jobs for the cases of a batch. */
bool references_run_batch(struct supervisor *supervisor, const struct batch *batch,
                          struct error *error);
