/* One restart of a batch: each case in turn, on a worker that is replaced whenever it is spent. */
#include "backend/backend.h"
#include "base/clock.h"
#include "base/file.h"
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
    if (output && *output)
        text_format(&log, "\n%s", output);
    bool ok =
        file_write(arena_format(&arena, "%s/%s.log", supervisor->log_folder, row_name(id).text),
                   log.bytes, log.length, error);
    text_release(&log);
    arena_release(&arena);
    return ok;
}

static bool record(struct round *round, size_t index, const struct measurement *measurement,
                   const char *output, struct error *error) {
    struct supervisor *supervisor = round->supervisor;
    struct progress *progress = &supervisor->progress;
    const struct row *row = &supervisor->journal->results->rows.items[index];
    uint64_t id = row->summary.id;
    bool failed = status_is_failure(measurement->status);
    progress->done++;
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
    if (round->has_started)
        return true;
    int64_t *next_start_ns = &supervisor->next_start_ns[request.job.backend];
    while (clock_ns() < *next_start_ns && !signal_caught())
        children_poll(NULL, 0, -clock_ms_since(*next_start_ns) / 1e3);
    *next_start_ns = clock_ns_after(supervisor->plan->experiment->protocol.spacing_s);
    if (!supervisor->progress.measuring_since_ns)
        supervisor->progress.measuring_since_ns = clock_ns();
    return round->has_started = !signal_caught();
}

static bool measure_job(struct round *round, size_t row, const struct job *job,
                        struct error *error) {
    struct supervisor *supervisor = round->supervisor;
    if (!supervisor->worker && !supervisor_open_for(supervisor, job, error))
        return false;
    struct child *worker = supervisor->worker;
    struct request request = supervisor_request(supervisor, REQUEST_RUN);
    request.job = *job;
    request.restart = round->batch->restart;
    if ((!round->worker_is_used && !settle_in(round, request)) ||
        !supervisor_ask(supervisor, worker, &request))
        return true;
    struct measurement *measurement = &worker->reply.measurement;
    EACH(program, job->programs)
        measurement->facts[FACT_COMPILE_MS] += outcome_find(supervisor, program->key)->compile_ms;
    bool ok = record(round, row, measurement, text_string(&worker->output), error);
    round->worker_is_used =
        !worker->is_spent && !supervisor->plan->experiment->protocol.isolate_cases;
    if (!round->worker_is_used)
        supervisor_dismiss(supervisor, &supervisor->worker);
    return ok;
}

static bool measure_case(struct round *round, size_t row, struct error *error) {
    struct arena arena = {0};
    struct case_jobs jobs;
    struct outcome obstacle;
    bool ok = plan_jobs(round->supervisor->plan, row, &arena, &jobs, error);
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
    const struct protocol *protocol = &supervisor->plan->experiment->protocol;
    const struct row *first = &supervisor->journal->results->rows.items[batch->rows.items[0]];
    const char *backend = first->summary.settings[SETTING_BACKEND].word;
    struct progress *progress = &supervisor->progress;
    if (supervisor->plan->lineups.count > 1 &&
        first->summary.settings[SETTING_DEVICE].kind != VALUE_NONE)
        backend = arena_format(&supervisor->arena, "%s (%s)", backend,
                               first->summary.settings[SETTING_DEVICE].word);
    if (first->summary.settings[SETTING_DEVICE].kind == VALUE_NONE)
        progress_end(progress);
    else if (batch->restart <= protocol->restarts)
        progress_begin(progress, batch->rows.count, "Measuring on %s, restart %u of %u", backend,
                       batch->restart, protocol->restarts);
    else
        progress_begin(progress, batch->rows.count, "%s on %s, restart %u",
                       first->is_picked ? "Confirming" : "Narrowing intervals", backend,
                       batch->restart);
    struct round round = {supervisor, batch, false, false};
    bool ok = true;
    for (size_t i = 0; ok && i < batch->rows.count && !signal_caught(); i++)
        ok = measure_case(&round, batch->rows.items[i], error);
    supervisor_dismiss(supervisor, &supervisor->worker);
    return ok;
}
