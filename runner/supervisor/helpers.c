/* Setups and references, each distinct one once. They get workers of their own: PoCL, for one,
 * swallows a division by zero anywhere in its process. */
#include <stdlib.h>

#include "supervisor/signals.h"
#include "supervisor/stages.h"

static bool run_helper(struct supervisor *supervisor, const struct job *job, struct child **workers,
                       struct error *error) {
    struct child **worker = &workers[job->backend];
    if (!*worker && !(*worker = supervisor_open(supervisor, job->backend, true, TIMER_HOST, error)))
        return false;
    struct request request = supervisor_request(supervisor, REQUEST_RUN);
    request.job = *job;
    if (supervisor_ask(supervisor, *worker, &request))
        *outcome_find(supervisor, job_key(job)) = outcome_of_reply(&supervisor->arena, *worker);
    if ((*worker)->is_spent)
        supervisor_dismiss(supervisor, worker);
    return true;
}

struct chores {
    struct hash_index helpers;
    index_list rows; /* all that need one: a reference must run even if one row's setup fails */
};

/* Without `workers`, only adds to what is `due`. */
static bool help_case(struct supervisor *supervisor, size_t row, struct child **workers,
                      struct chores *due, struct error *error) {
    struct arena arena = {0};
    struct case_jobs jobs;
    bool ok = plan_jobs(supervisor->plan, row, &arena, &jobs, error);
    for (enum scope scope = SCOPE_SETUP; ok && scope < SCOPE_COUNT && !signal_caught(); scope++) {
        struct outcome obstacle;
        const struct job *job = jobs.of[scope];
        if (!job || outcome_find(supervisor, job_key(job))->status != STATUS_PENDING ||
            !case_is_clear(supervisor, row, &jobs,
                           workers ? (enum milestone)scope : MILESTONE_SETUP, &arena, &obstacle))
            continue;
        hash_index_add(&due->helpers, job_key(job), 0);
        if (!workers && (!due->rows.count || due->rows.items[due->rows.count - 1] != row))
            LIST_ADD(NULL, due->rows, row);
        ok = !workers || run_helper(supervisor, job, workers, error);
        supervisor->progress.done += workers != NULL;
    }
    arena_release(&arena);
    return ok;
}

bool stage_helpers(struct supervisor *supervisor, const struct batch *batch, struct error *error) {
    struct child *workers[BACKEND_COUNT] = {0};
    struct chores due = {0};
    bool ok = true;
    EACH(row, batch->rows)
        ok = ok && help_case(supervisor, *row, NULL, &due, error);
    struct progress *progress = &supervisor->progress;
    if (ok && due.helpers.count)
        progress_begin(progress, due.helpers.count, "Running setups and references");
    EACH(row, due.rows)
        if (ok && progress->done < due.helpers.count)
            ok = help_case(supervisor, *row, workers, &due, error);
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        supervisor_dismiss(supervisor, &workers[backend]);
    free(due.rows.items);
    hash_index_release(&due.helpers);
    return ok;
}
