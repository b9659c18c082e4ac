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

/* Without `workers`, only lists the helpers that are due in `due`. */
static bool help_case(struct supervisor *supervisor, size_t row, struct child **workers,
                      struct hash_index *due, struct error *error) {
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
        hash_index_add(due, job_key(job), 0);
        ok = !workers || run_helper(supervisor, job, workers, error);
        supervisor->progress.done += workers != NULL;
    }
    arena_release(&arena);
    return ok;
}

bool stage_helpers(struct supervisor *supervisor, const struct batch *batch, struct error *error) {
    struct child *workers[BACKEND_COUNT] = {0};
    struct hash_index due = {0};
    index_list rows = {0};
    bool ok = true;
    EACH(row, batch->rows) {
        size_t known = due.count;
        ok = ok && help_case(supervisor, *row, NULL, &due, error);
        if (due.count > known)
            LIST_ADD(NULL, rows, *row);
    }
    if (ok && due.count)
        progress_begin(&supervisor->progress, due.count, "Running setups and references");
    EACH(row, rows)
        ok = ok && help_case(supervisor, *row, workers, &due, error);
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        supervisor_dismiss(supervisor, &workers[backend]);
    free(rows.items);
    hash_index_release(&due);
    return ok;
}
