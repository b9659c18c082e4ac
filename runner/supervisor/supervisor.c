#include "supervisor/supervisor.h"

#include <math.h>
#include <stdlib.h>

#include "backend/registry.h"
#include "base/clock.h"
#include "base/file.h"
#include "host/cpu.h"
#include "results/derive.h"
#include "results/inputs.h"
#include "supervisor/compile_queue.h"
#include "supervisor/consistency.h"
#include "supervisor/measure.h"
#include "supervisor/references.h"
#include "supervisor/sanitize.h"
#include "supervisor/signals.h"
#include "supervisor/workers.h"
#include "worker/compile/cache.h"

/* Whether some of the batch's cases are new to this process, as all are after a resume. */
static bool is_unprepared(struct supervisor *supervisor, const struct batch *batch) {
    size_t known = supervisor->prepared.count;
    EACH(row, batch->rows)
        hash_index_add(&supervisor->prepared, hash_number(0, *row), 0);
    return supervisor->prepared.count > known;
}

/* A search screens each case once, so its rounds need no fresh process. */
static bool is_screening(const struct supervisor *supervisor, const struct batch *batch) {
    const struct row *first = &supervisor->journal->results->rows.items[batch->rows.items[0]];
    return row_stage(first) == STAGE_SCREENING && !batch->observes && !batch->sanitizes;
}

/* A GPU's context takes longer to make than most programs take to compile, so it starts first.
 * Without caches the compile is timed, and nothing may run beside it. */
static bool opens_ahead(struct supervisor *supervisor, const struct batch *batch,
                        const struct job *job) {
    return job && job->device && device_admits(job->device, job, &(struct failure){0}) &&
           job->device->traits.opens_slowly && !job->device->traits.takes_one_context &&
           job->uses_caches && !batch->sanitizes &&
           !interpreter_for_job(&supervisor->interpreters, supervisor->scratch, job);
}

/* Takes the locks, and opens the device if that can be done ahead. `job` is that of the batch's
 * first case, or NULL if it has none. */
static bool take_device(struct supervisor *supervisor, const struct batch *batch,
                        const struct job *job, bool prepares, struct error *error) {
    const struct device_info *device = job ? job->device : NULL;
    bool is_ahead = opens_ahead(supervisor, batch, job);
    if (!is_ahead || !is_screening(supervisor, batch) || device != supervisor->worker_device)
        supervisor_dismiss_worker(supervisor);
    supervisor->worker_device = is_ahead && is_screening(supervisor, batch) ? device : NULL;
    int64_t waiting_since_ns = clock_ns();
    device_lock_take(supervisor, batch, device, prepares);
    if (!device_wait_for_idle(supervisor, batch, device, error))
        return false;
    supervisor->spending_since_ns += clock_ns() - waiting_since_ns;
    if (job && batch->restart == 1) /* no earlier restart needs spacing from this one */
        supervisor->next_start_ns[job->backend] = 0;
    if (device && !supervisor->free_bytes)
        supervisor->free_bytes = fmax(host_free_bytes(), 1);
    bool has_more = !batch->observes &&
                    (supervisor->search ||
                     batch->restart % supervisor->plan->experiment->measuring.restarts != 0);
    return !is_ahead || signal_caught() ||
           ((supervisor->worker || supervisor_open_for(supervisor, job, error)) &&
            (!has_more || supervisor_prestart(supervisor, job->backend, error)));
}

/* Does what the batch's rows from `start` up to `end` need once they are compiled. */
static bool prepare_rows(struct supervisor *supervisor, const struct batch *batch, size_t start,
                         size_t end, bool is_new, struct error *error) {
    struct batch part = *batch;
    part.rows = (index_list){batch->rows.items + start, end - start, 0};
    return consistency_record_builds(supervisor, &part, error) &&
           run_json_write_changes(supervisor->run_json, supervisor->folder, error) &&
           (!is_new || signal_caught() || references_run_batch(supervisor, &part, error));
}

/* The end of the next part of a batch that is measured while it is compiled. Each part may start a
 * worker for references, so the parts are large until near the end. */
static size_t part_end(const struct batch *batch, size_t start) {
    enum { LEAST_ROWS = 4, PARTS = 8 };
    size_t size = (batch->rows.count - start) / PARTS;
    return start + (size > LEAST_ROWS ? size : LEAST_ROWS);
}

/* Compiles the batch, and runs its setups and references. The first row's run beside the compilers.
 * On a GPU that leaves the host free, the rows that are ready are also measured meanwhile. */
static bool prepare(struct batch_run *run, const struct job *job, bool is_new,
                    struct error *error) {
    struct supervisor *supervisor = run->supervisor;
    struct compile_pool *pool = &supervisor->compile_pool;
    const struct batch *batch = run->batch;
    size_t count = batch->rows.count;
    bool overlaps, ok = compile_begin(supervisor, batch, &overlaps, error);
    overlaps &= opens_ahead(supervisor, batch, job) && backends[job->backend]->compiles_offline &&
                !job->device->traits.is_integrated && !batch->observes;
    bool is_long = pool->tasks.count > supervisor->jobs;
    for (size_t start = 0, end; ok && start < count && run->done < count; start = end) {
        end = !is_long || (start && !overlaps) ? count : start ? part_end(batch, start) : 1;
        ok = compile_pool_await_turns(supervisor, end, error);
        if (signal_caught())
            break;
        end = compile_pool_turns_done(pool) < count ? compile_pool_turns_done(pool) : count;
        ok = ok && prepare_rows(supervisor, batch, start, end, is_new, error) &&
             (!overlaps || end == count ||
              (compile_pool_await_builtins(supervisor, error) && measure_rows(run, end, error)));
        pool->is_quiet = run->done > 0;
    }
    ok = ok && (run->done == count || compile_pool_await_all(supervisor, error));
    compile_pool_stop(supervisor);
    return ok;
}

static bool run_batch(struct supervisor *supervisor, const struct batch *batch,
                      struct error *error) {
    struct arena arena = {0};
    struct case_jobs jobs = {0};
    struct batch_run run = {supervisor, .batch = batch};
    bool ok =
        (supervisor->has_checked_compilers || consistency_check_compilers(supervisor, error)) &&
        workers_begin_batch(supervisor, batch, error) &&
        batch_jobs(supervisor, batch, batch->rows.items[0], &arena, &jobs, error);
    const struct job *job = jobs.of[SCOPE_CASE];
    bool is_new = is_unprepared(supervisor, batch), prepares = is_new || (job && !job->uses_caches);
    ok = ok && take_device(supervisor, batch, job, prepares, error) &&
         (signal_caught() || !prepares || prepare(&run, job, is_new, error));
    device_lock_end_preparations(&supervisor->device_lock);
    ok = ok && run_json_write_changes(supervisor->run_json, supervisor->folder, error) &&
         (signal_caught() || (batch->sanitizes ? sanitize_batch(supervisor, batch, error)
                                               : measure_rows(&run, batch->rows.count, error)));
    if (!supervisor->worker_device)
        supervisor_dismiss_worker(supervisor);
    supervisor->has_checked_compilers = true;
    arena_release(&arena);
    return ok;
}

bool search_step_record(struct search_step *step, const struct plan *plan, struct journal *journal,
                        struct run_json *run_json, const char *folder, struct error *error) {
    bool ok = true;
    EACH(note, step->notes)
        ok = ok && journal_add_note(journal, *note, error);
    if (ok && run_json && step->cases.count)
        ok = inputs_folder_add(run_json, plan->experiment,
                               files_take_new(plan->files, &step->arena), folder, error);
    EACH(summary, step->cases)
        ok = ok && journal_add_case(journal, summary, error);
    EACH(id, step->finalists)
        ok = ok && journal_add_finalist(journal, *id, error);
    EACH(id, step->winners)
        ok = ok && journal_add_selection(journal, *id, error);
    arena_release(&step->arena);
    return ok && journal_flush(journal, error);
}

static bool record_spending(struct supervisor *supervisor, struct error *error) {
    double spent_s = clock_ms_since(supervisor->spending_since_ns) / 1e3;
    supervisor->spending_since_ns = clock_ns();
    return journal_add_spent(supervisor->journal, spent_s, error);
}

static bool advance_search(struct supervisor *supervisor, bool *goes_on, struct error *error) {
    results_derive(supervisor->journal->results);
    struct search_step step = search_advance(supervisor->search, supervisor->journal->results);
    *goes_on = !search_step_is_empty(&step);
    return search_step_record(&step, supervisor->plan, supervisor->journal, supervisor->run_json,
                              supervisor->folder, error);
}

/* Sets the limits that keep a search's batch within its `time`. */
static bool keep_to_time(struct supervisor *supervisor, const struct batch *batch,
                         struct error *error) {
    const struct measure_options *measuring = &supervisor->plan->experiment->measuring;
    struct results *results = supervisor->journal->results;
    const struct row *first = &results->rows.items[batch->rows.items[0]];
    supervisor->spacing_s = measuring->spacing_s;
    supervisor->screening_left_s = INFINITY;
    if (!supervisor->search || !isfinite(measuring->search.time_s))
        return true;
    results_derive(results);
    if (first->status == STATUS_PENDING && first->summary.coordinates->round > 1)
        supervisor->screening_left_s = search_screening_left_s(supervisor->search, results);
    if (row_stage(first) == STAGE_SCREENING || batch->observes || batch->sanitizes)
        return true;
    static const char note[] = "To keep to the search's time, restarts followed each other more "
                               "closely than 'spacing' asks.";
    supervisor->spacing_s = search_spacing_s(supervisor->search, results, first);
    return supervisor->spacing_s > 0.9 * measuring->spacing_s - 1e-9 ||
           journal_add_note_once(supervisor->journal, hash_string(0, note), note, error);
}

bool supervisor_is_out_of_time(const struct supervisor *supervisor) {
    return clock_ms_since(supervisor->spending_since_ns) / 1e3 > supervisor->screening_left_s;
}

/* The plan's cases must stay in step with the rows. */
static bool withdraw_pending(struct supervisor *supervisor, struct error *error) {
    const struct row *row = supervisor->journal->results->rows.items;
    LIST_KEEP(planned, supervisor->plan->cases, row++->status != STATUS_PENDING);
    hash_index_release(&supervisor->prepared);
    return journal_add_withdrawal(supervisor->journal, error);
}

/* Measures a batch or, if none is due, lets the search add to the schedule. */
static bool take_step(struct supervisor *supervisor, bool *goes_on, struct error *error) {
    const struct measure_options *measuring = &supervisor->plan->experiment->measuring;
    struct results *results = supervisor->journal->results;
    if (measuring->precision || measuring->sanitizing)
        results_derive(results);
    struct batch batch = schedule_next(measuring, results);
    if (!batch.rows.count) {
        *goes_on = false;
        return !supervisor->search || supervisor->postponement ||
               advance_search(supervisor, goes_on, error);
    }
    /* The schedule does not know how many rounds a search has to come. */
    supervisor->progress.remaining =
        supervisor->search ? 0 : schedule_remaining(measuring, results);
    bool ok = keep_to_time(supervisor, &batch, error) &&
              (supervisor_is_out_of_time(supervisor) ? withdraw_pending(supervisor, error)
                                                     : run_batch(supervisor, &batch, error)) &&
              (!supervisor->search || record_spending(supervisor, error));
    free(batch.rows.items);
    return ok;
}

bool supervisor_run(struct supervisor *supervisor, struct error *error) {
    progress_init(&supervisor->progress);
    supervisor->spending_since_ns = clock_ns();
    if (!supervisor->profile.start_ns)
        supervisor->profile.start_ns = clock_ns();
    bool ok = true;
    for (bool goes_on = true; ok && goes_on && !signal_caught();)
        ok = take_step(supervisor, &goes_on, error);
    progress_end(&supervisor->progress);
    supervisor_dismiss_worker(supervisor);
    compile_pool_release(supervisor);
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        supervisor_dismiss(supervisor, &supervisor->prestarted[backend]);
    results_derive(supervisor->journal->results);
    return ok && (!supervisor->postponement || error_set(error, "%s", supervisor->postponement));
}

void supervisor_pause(struct supervisor *supervisor) {
    supervisor_reap(supervisor);
    lock_close(&supervisor->device_lock.file);
    supervisor->device_lock.held.count = 0;
}

void supervisor_release(struct supervisor *supervisor) {
    if (supervisor->has_filled_cache)
        cache_trim();
    compile_pool_release(supervisor);
    supervisor_pause(supervisor);
    profile_print(&supervisor->profile);
    interpreters_release(&supervisor->interpreters);
    hash_index_release(&supervisor->watched_paths);
    hash_index_release(&supervisor->prepared);
    hash_index_release(&supervisor->granted);
    hash_index_release(&supervisor->earlier_timers);
    free(supervisor->prerequisites.items);
    hash_index_release(&supervisor->prerequisite_index);
    arena_release(&supervisor->arena);
    *supervisor = (struct supervisor){0};
}
