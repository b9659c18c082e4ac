/* One restart of a batch: each case in turn, on a worker that is replaced whenever it is spent. */
#include "backend/backend.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/shell.h"
#include "supervisor/signals.h"
#include "supervisor/stages.h"

struct round {
    struct supervisor *supervisor;
    const struct batch *batch;
    bool has_started;
    bool worker_is_used;
};

static bool write_log(const struct supervisor *supervisor, uint64_t id, unsigned restart,
                      const struct measurement *measurement, const char *output,
                      struct error *error) {
    struct arena arena = {0};
    struct text log = {0};
    text_format(&log, "%s in restart %u: %s\n", status_names[measurement->status], restart,
                measurement->reason);
    text_format(&log,
                "\nTo run it again in one process, as under a debugger or a sanitizer:\n  ksweep "
                "replay %s %s\n",
                shell_word(&arena, path_tidy(&arena, supervisor->folder)), row_name(id).text);
    if (output && *output)
        text_format(&log, "\n%s", output);
    bool ok =
        file_write(arena_format(&arena, "%s/logs/%s.log", supervisor->folder, row_name(id).text),
                   log.bytes, log.length, error);
    text_release(&log);
    arena_release(&arena);
    return ok;
}

/* A wrong result fails a case whenever it comes. Any other trouble may be the profiler's. */
static bool record_readings(struct supervisor *supervisor, const struct row *row,
                            struct measurement readings, struct error *error) {
    if (!status_has_times(readings.status))
        LIST_ADD(&supervisor->arena, readings.notes,
                 arena_format(&supervisor->arena, "Some cases could not be observed: %s.",
                              readings.reason));
    return journal_add_observation(supervisor->journal, row->summary.id, &readings, error);
}

static bool record(struct round *round, size_t index, const struct measurement *measurement,
                   const char *output, struct error *error) {
    struct supervisor *supervisor = round->supervisor;
    struct progress *progress = &supervisor->progress;
    const struct row *row = &supervisor->journal->results->rows.items[index];
    uint64_t id = row->summary.id;
    bool failed = status_is_failure(measurement->status);
    progress->done++;
    if (round->batch->observes && measurement->status != STATUS_WRONG)
        return record_readings(supervisor, row, *measurement, error);
    progress->failed += failed;
    progress->measured += status_has_times(measurement->status);
    progress->remaining -= progress->remaining > 0;
    /* The log first, so that no failure in the journal lacks one. */
    return measurement_vet(supervisor, row, measurement, output, error) &&
           (!failed ||
            write_log(supervisor, id, round->batch->restart, measurement, output, error)) &&
           journal_add_measurement(supervisor->journal, id, round->batch->restart, measurement,
                                   error);
}

/* Everything that can overlap the last worker's exit and the spacing does. Timing overlaps nothing.
 */
static bool settle_in(struct round *round, struct request request) {
    struct supervisor *supervisor = round->supervisor;
    request.kind = REQUEST_STAGE;
    if (!supervisor_ask(supervisor, supervisor->worker, &request))
        return false;
    for (struct child **spare = supervisor->spares; spare < supervisor->spares + BACKEND_COUNT;
         spare++)
        if (*spare && (*spare)->is_busy && !supervisor_wait(supervisor, spare, 1))
            return false;
    supervisor_dismiss_probes(supervisor);
    supervisor_see_off(supervisor);
    if (round->has_started || round->batch->observes)
        return true;
    int64_t *next_start_ns = &supervisor->next_start_ns[request.job.backend];
    while (clock_ns() < *next_start_ns && !signal_caught())
        children_poll(NULL, 0, -clock_ms_since(*next_start_ns) / 1e3);
    *next_start_ns = clock_ns_after(supervisor->plan->experiment->protocol.spacing_s);
    if (!supervisor->progress.measuring_since_ns)
        supervisor->progress.measuring_since_ns = clock_ns();
    return round->has_started = !signal_caught();
}

static void retire_worker(struct round *round) {
    round->worker_is_used = false;
    supervisor_dismiss(round->supervisor, &round->supervisor->worker);
}

static bool measure_job(struct round *round, size_t index, const struct job *job,
                        struct error *error) {
    struct supervisor *supervisor = round->supervisor;
    const struct row *row = &supervisor->journal->results->rows.items[index];
    if (!supervisor->worker && !supervisor_open_for(supervisor, job, error))
        return false;
    struct child *worker = supervisor->worker;
    struct request request = supervisor_request(supervisor, REQUEST_RUN);
    request.job = *job;
    request.restart = round->batch->restart;
    if (!round->worker_is_used && !settle_in(round, request))
        return true;
    if (!worker->is_spent && ceilings_are_due(supervisor->journal->results, row)) {
        if (!ceilings_measure(supervisor, row, supervisor->plan->devices[job->backend], error))
            return false;
        if (worker->is_spent) { /* which is no fault of the case */
            retire_worker(round);
            return measure_job(round, index, job, error);
        }
    }
    if (signal_caught() || !supervisor_ask(supervisor, worker, &request))
        return true;
    struct measurement *measurement = &worker->reply.measurement;
    measurement->facts[FACT_COMPILE_MS] += pool_spent_ms(supervisor, job);
    bool ok = record(round, index, measurement, text_string(&worker->output), error);
    round->worker_is_used = true;
    if (worker->is_spent || supervisor->plan->experiment->protocol.isolate_cases)
        retire_worker(round);
    return ok;
}

bool batch_jobs(struct supervisor *supervisor, const struct batch *batch, size_t row,
                struct arena *arena, struct case_jobs *jobs, struct error *error) {
    if (!plan_jobs(supervisor->plan, row, arena, jobs, error))
        return false;
    struct job *job = jobs->of[SCOPE_CASE];
    if (job && batch->observes) {
        job->observed = supervisor->journal->results->observed;
        job->sampling.timer = TIMER_HOST; /* the others may trace, which profiling cannot abide */
    }
    return true;
}

static bool measure_case(struct round *round, size_t row, struct error *error) {
    struct arena arena = {0};
    struct case_jobs jobs;
    struct outcome obstacle;
    bool ok = batch_jobs(round->supervisor, round->batch, row, &arena, &jobs, error);
    if (ok && case_is_clear(round->supervisor, row, &jobs, MILESTONE_MEASURE, &arena, &obstacle)) {
        ok = measure_job(round, row, jobs.of[SCOPE_CASE], error);
    } else if (ok) {
        struct measurement none = measurement_new(obstacle.status, obstacle.reason);
        ok = record(round, row, &none, obstacle.log, error);
    }
    arena_release(&arena);
    return ok;
}

bool stage_measure(struct supervisor *supervisor, const struct batch *batch, struct error *error) {
    batch_announce(supervisor, batch);
    struct round round = {supervisor, batch, false, false};
    bool ok = true;
    for (size_t i = 0; ok && i < batch->rows.count && !signal_caught(); i++)
        ok = measure_case(&round, batch->rows.items[i], error);
    supervisor_dismiss(supervisor, &supervisor->worker);
    return ok;
}
