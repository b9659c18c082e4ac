/* Measures one restart of a batch, case by case, and writes each result to the journal. */
#pragma once

#include "supervisor/supervisor.h"

/* A batch that is being measured. Fill in the first two members. */
struct batch_run {
    struct supervisor *supervisor;
    const struct batch *batch;
    size_t done;  /* rows */
    size_t built; /* rows whose launches a worker has been asked to build */
    bool has_started;
    bool is_quiet; /* the processes that prepared the present rows have ended */
};

/* Measures the batch's next rows, up to `end`. Leaves the worker with the supervisor. */
bool measure_rows(struct batch_run *run, size_t end, struct error *error);

/* A case's jobs, changed to read counters if the batch observes. */
bool batch_jobs(struct supervisor *supervisor, const struct batch *batch, size_t row,
                struct arena *arena, struct case_jobs *jobs, struct error *error);
/* Writes the log file of a failed case. `occasion` is such as "in restart 2". */
bool case_write_log(const struct supervisor *supervisor, uint64_t id, const char *occasion,
                    const struct measurement *measurement, const char *output, struct error *error);
