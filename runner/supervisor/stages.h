/* The supervisor's stages, and what they share. Private to supervisor/.
 * A stage that a signal cuts short succeeds, and leaves the rest of its work pending. */
#pragma once

#include "supervisor/supervisor.h"

/* Each distinct program of the batch that has not been compiled; then each setup and reference. */
bool compile_batch(struct supervisor *supervisor, const struct batch *batch, struct error *error);
bool references_run_batch(struct supervisor *supervisor, const struct batch *batch,
                          struct error *error);
bool measure_batch(struct supervisor *supervisor, const struct batch *batch, struct error *error);
bool sanitize_batch(struct supervisor *supervisor, const struct batch *batch, struct error *error);
/* What the compile pool spent on the job's programs, and on building them for its launches. */
double compile_spent_ms(struct supervisor *supervisor, const struct job *job);

/* Gives the plan the scratch folder of the batch's devices. */
bool batch_enter_scratch(struct supervisor *supervisor, const struct batch *batch,
                         struct error *error);
/* Begins the progress line for measuring it. */
void batch_announce(struct supervisor *supervisor, const struct batch *batch);

/* Waits until no other run is using the batch's device, which may be NULL, nor, if it `prepares`,
 * what its compilers, setups and references need. */
void device_lock_take(struct supervisor *supervisor, const struct batch *batch,
                      const struct device_info *device, bool prepares);
void device_lock_end_preparations(struct supervisor *supervisor);
bool device_wait_for_idle(struct supervisor *supervisor, const struct device_info *device,
                          struct error *error);

bool ceilings_are_due(const struct results *results, const struct row *row);
/* On the supervisor's `worker`. Fails only if the journal does. */
bool ceilings_measure(struct supervisor *supervisor, const struct row *row,
                      const struct device_info *device, struct error *error);

/* A case's jobs, as the batch wants them run. */
bool batch_jobs(struct supervisor *supervisor, const struct batch *batch, size_t row,
                struct arena *arena, struct case_jobs *jobs, struct error *error);

/* Writes run.json if it has learned of a compiler, so that a killed run's still names them. */
bool compilers_store(struct supervisor *supervisor, struct error *error);
/* Compiles a measured case of each variant and device again, and fails if its compiler is new. */
bool consistency_check_compilers(struct supervisor *supervisor, struct error *error);

/* Fails for a measurement that must not enter the journal. */
bool consistency_check_measurement(const struct supervisor *supervisor, const struct row *row,
                                   const struct measurement *measurement, struct error *error);

/* For a failure. `occasion` is such as "in restart 2". */
bool case_write_log(const struct supervisor *supervisor, uint64_t id, const char *occasion,
                    const struct measurement *measurement, const char *output, struct error *error);

enum case_stage {
    CASE_STAGE_COMPILE,
    CASE_STAGE_SETUP = SCOPE_SETUP,
    CASE_STAGE_REFERENCE = SCOPE_REFERENCE,
    CASE_STAGE_MEASURE, /* a check runs as part of that */
};

/* Whether a case's jobs fit their devices, and all that comes before the milestone turned out well.
 * If not, `obstacle` says why. */
bool case_is_ready(struct supervisor *supervisor, size_t row, const struct case_jobs *jobs,
                   enum case_stage stage, struct arena *arena, struct prerequisite *blocker);

/* How many combinations of `also_check` the case has yet to pass. */
size_t case_other_value_count(const struct supervisor *supervisor, size_t row);

/* Adds a note to the run, unless one on the same `subject` has been added. */
bool supervisor_note(struct supervisor *supervisor, uint64_t subject, const char *note,
                     struct error *error);

/* For the plan's present lineup; made pending if new. */
struct prerequisite *prerequisite_find(struct supervisor *supervisor, uint64_t key);
struct prerequisite prerequisite_of_reply(struct arena *arena, const struct child *child);

/* The request's members that are the same for all. */
struct request supervisor_request(const struct supervisor *supervisor, enum request_kind kind);
struct child *supervisor_spawn(struct supervisor *supervisor, enum backend_id backend,
                               bool uses_caches, struct error *error);
/* A new worker, or the backend's probe, that has been asked to open its device. */
struct child *supervisor_open(struct supervisor *supervisor, const struct device_info *device,
                              bool uses_caches, enum timer timer, struct error *error);
/* Makes such a one the supervisor's `worker`. */
bool supervisor_open_for(struct supervisor *supervisor, const struct job *job, struct error *error);
/* Starts the driver for a later worker, beside this one's own start. It opens no device yet. */
bool supervisor_prestart(struct supervisor *supervisor, enum backend_id backend,
                         struct error *error);
/* The first of them to reply, or NULL after a signal. */
struct child *supervisor_wait(struct supervisor *supervisor, struct child *const *children,
                              size_t count);
/* Waits for what a worker is doing, and if that went well, for its answer to `request`. */
bool supervisor_ask(struct supervisor *supervisor, struct child *worker,
                    const struct request *request);
void supervisor_dismiss(struct supervisor *supervisor,
                        struct child **child); /* which may be NULL */
void supervisor_dismiss_probes(struct supervisor *supervisor);
void supervisor_reap(struct supervisor *supervisor);
