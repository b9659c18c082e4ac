/* Keeps all of a run's times comparable: they have one compiler, one version of each file and one
 * timer. A journal entry is permanent, so a result that breaks this rule, or that comes from the
 * machine's state, ends the run and leaves its case for `resume`. */
#pragma once

#include "supervisor/supervisor.h"

/* When a run starts: notes the timers that the journal's cases have used. */
void consistency_recall_timers(struct supervisor *supervisor);
/* Compiles one measured case of each variant and device again, and fails if its compiler is new. */
bool consistency_check_compilers(struct supervisor *supervisor, struct error *error);
/* After a batch is compiled: adds the tools and files that it used to run.json and inputs/. Fails
 * if one differs from what the run began with. */
bool consistency_record_builds(struct supervisor *supervisor, const struct batch *batch,
                               struct error *error);
/* Fails for a measurement that must not enter the journal. */
bool consistency_check_measurement(const struct supervisor *supervisor, const struct row *row,
                                   const struct measurement *measurement, struct error *error);
