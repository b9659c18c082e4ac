/* Measures one restart of a batch, case by case, and writes each result to the journal. */
#pragma once

#include "supervisor/supervisor.h"

bool measure_batch(struct supervisor *supervisor, const struct batch *batch, struct error *error);

/* A case's jobs, changed to read counters if the batch observes. */
bool batch_jobs(struct supervisor *supervisor, const struct batch *batch, size_t row,
                struct arena *arena, struct case_jobs *jobs, struct error *error);
/* Writes the log file of a failed case. `occasion` is such as "in restart 2". */
bool case_write_log(const struct supervisor *supervisor, uint64_t id, const char *occasion,
                    const struct measurement *measurement, const char *output, struct error *error);
