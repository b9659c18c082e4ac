#include "supervisor/supervisor.h"

#include <stdlib.h>

#include "supervisor/signals.h"
#include "supervisor/stages.h"
#include "worker/cache.h"

/* A GPU's context takes longer to make than most programs take to compile, so it starts first.
 * A compile whose time is to be measured alone gets no such company. */
static bool open_ahead(struct supervisor *supervisor, const struct batch *batch, bool *uses_caches,
                       struct error *error) {
    struct arena arena = {0};
    struct case_jobs jobs;
    bool ok = plan_jobs(supervisor->plan, batch->rows.items[0], &arena, &jobs, error);
    const struct job *job = ok ? jobs.of[SCOPE_CASE] : NULL;
    const struct device_info *device = job ? supervisor->plan->devices[job->backend] : NULL;
    *uses_caches = !job || job->uses_caches;
    if (device && device->is_gpu && *uses_caches)
        ok = supervisor_open_for(supervisor, job, error);
    arena_release(&arena);
    return ok;
}

static bool run_batch(struct supervisor *supervisor, const struct batch *batch,
                      struct error *error) {
    bool uses_caches = true, is_first = batch->restart == 1;
    return open_ahead(supervisor, batch, &uses_caches, error) &&
           ((!is_first && uses_caches) || stage_compile(supervisor, batch, error)) &&
           (!is_first || signal_caught() || stage_helpers(supervisor, batch, error)) &&
           (signal_caught() || stage_measure(supervisor, batch, error));
}

bool supervisor_run(struct supervisor *supervisor, struct error *error) {
    const struct protocol *protocol = &supervisor->plan->experiment->protocol;
    struct results *results = supervisor->journal->results;
    progress_init(&supervisor->progress);
    bool ok = true;
    for (bool goes_on = true; ok && goes_on && !signal_caught();) {
        if (protocol->precision)
            results_derive(results);
        struct batch batch = schedule_next(protocol, results);
        supervisor->progress.remaining = schedule_remaining(protocol, results);
        goes_on = batch.rows.count > 0;
        ok = !goes_on || run_batch(supervisor, &batch, error);
        free(batch.rows.items);
    }
    progress_end(&supervisor->progress);
    supervisor_dismiss(supervisor, &supervisor->worker);
    results_derive(results);
    return ok;
}

bool supervisor_compile(struct supervisor *supervisor, FILE *stream, bool *all_compiled,
                        struct error *error) {
    struct batch batch = {.restart = 1};
    for (size_t row = 0; row < supervisor->plan->cases.count; row++)
        LIST_ADD(&supervisor->arena, batch.rows, row);
    progress_init(&supervisor->progress);
    bool ok = stage_compile(supervisor, &batch, error);
    progress_end(&supervisor->progress);
    *all_compiled = true;
    EACH(outcome, supervisor->outcomes) {
        if (outcome->reason)
            fprintf(stream, "%s: %s\n%s", status_names[outcome->status], outcome->reason,
                    outcome->log);
        *all_compiled &= outcome->status == STATUS_OK || outcome->status == STATUS_INVALID;
    }
    return ok;
}

void supervisor_release(struct supervisor *supervisor) {
    if (supervisor->has_filled_cache)
        cache_trim();
    supervisor_see_off(supervisor);
    free(supervisor->outcomes.items);
    hash_index_release(&supervisor->outcome_index);
    arena_release(&supervisor->arena);
    *supervisor = (struct supervisor){0};
}
