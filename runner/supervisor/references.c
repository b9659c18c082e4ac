#include "supervisor/references.h"

#include <math.h>

#include "base/clock.h"
#include "supervisor/compile_queue.h"
#include "supervisor/inputs.h"
#include "supervisor/reference_cache.h"
#include "supervisor/signals.h"
#include "supervisor/workers.h"

/* `job` is one of `jobs`. */
static bool run_job(const struct preparation *preparation, const struct case_jobs *jobs,
                    const struct job *job, double timeout_s) {
    struct supervisor *supervisor = preparation->supervisor;
    struct reference_workers *helpers = preparation->helpers;
    struct prerequisite earlier = *prerequisite_find(supervisor, job_key(job));
    if (!helpers || signal_caught() || earlier.status != STATUS_PENDING || earlier.reason)
        return true;
    uint64_t key = jobs->of[SCOPE_CASE]->uses_caches ? reference_cache_key(supervisor, job) : 0;
    if (reference_cache_fetch(key, job, &earlier)) {
        *prerequisite_find(supervisor, job_key(job)) = earlier;
        return true;
    }
    if (!helpers->has_begun)
        progress_begin(&supervisor->progress, helpers->row_count, "Running setups and references");
    helpers->has_begun = true;
    supervisor->progress.done = helpers->rows_done;
    struct child **worker = &helpers->workers[!job->output_prefix][job->backend];
    if (*worker && !supervisor_worker_suits(supervisor, *worker, job))
        supervisor_dismiss(supervisor, worker);
    if (job->device->traits.takes_one_context)
        supervisor_dismiss(supervisor, &helpers->workers[!!job->output_prefix][job->backend]);
    if (!*worker &&
        !(*worker = supervisor_open(supervisor, job, true, TIMER_HOST, preparation->error)))
        return false;
    struct request request = supervisor_request(supervisor, REQUEST_RUN);
    request.job = *job;
    request.job.sampling.timeout_s =
        fmin(job->sampling.timeout_s, timeout_s ? timeout_s : INFINITY);
    int64_t start = clock_ns();
    if (supervisor_ask_for(supervisor, *worker, &request, WAIT_REFERENCES)) {
        struct prerequisite result = prerequisite_of_reply(&supervisor->arena, *worker);
        result.run_ms = clock_ms_since(start);
        *prerequisite_find(supervisor, job_key(job)) = result;
        supervisor->has_filled_cache |= reference_cache_store(key, job, result);
    }
    if ((*worker)->is_spent)
        supervisor_dismiss(supervisor, worker);
    return true;
}

bool references_run(const struct preparation *preparation, struct draw draw, double timeout_s,
                    struct drawn *drawn) {
    struct supervisor *supervisor = preparation->supervisor;
    const struct case_jobs *jobs = &drawn->jobs;
    size_t row = preparation->row;
    *drawn = (struct drawn){.draw = draw};
    if (!plan_jobs(supervisor->plan, row, draw, supervisor->batch_folders, preparation->arena,
                   &drawn->jobs, preparation->error))
        return false;
    if (jobs->absence) {
        drawn->result = (struct prerequisite){STATUS_INVALID, .reason = jobs->absence};
        return true;
    }
    for (enum scope scope = SCOPE_SETUP; preparation->helpers && scope <= SCOPE_REFERENCE; scope++)
        if (jobs->of[scope] &&
            case_is_ready(supervisor, row, jobs, (enum case_stage)scope, preparation->arena,
                          &drawn->result) &&
            !run_job(preparation, jobs, jobs->of[scope], timeout_s))
            return false;
    if (!case_is_ready(supervisor, row, jobs, CASE_STAGE_MEASURE, preparation->arena,
                       &drawn->result))
        return true;
    if (jobs->of[SCOPE_REFERENCE])
        drawn->result = *prerequisite_find(supervisor, job_key(jobs->of[SCOPE_REFERENCE]));
    if (!jobs->sensitivity)
        return true;
    if (!run_job(preparation, jobs, jobs->sensitivity, timeout_s))
        return false;
    struct prerequisite found = *prerequisite_find(supervisor, job_key(jobs->sensitivity));
    drawn->result = found.status == STATUS_PENDING ? found : drawn->result;
    draw.with_sensitivity = false;
    return found.status == STATUS_OK || found.status == STATUS_PENDING ||
           references_run(preparation, draw, timeout_s, drawn);
}

static bool launch_at(const struct preparation *preparation, struct draw draw, struct drawn *drawn,
                      bool *has_launched) {
    if (!references_run(preparation, draw, 0, drawn))
        return false;
    if (!(*has_launched = drawn->result.status == STATUS_OK))
        return true;
    const struct job *job = drawn->jobs.of[SCOPE_CASE];
    bool ok = run_job(preparation, &drawn->jobs, job, 0);
    drawn->result = *prerequisite_find(preparation->supervisor, job_key(job));
    return ok;
}

bool references_check_other_values(const struct preparation *preparation, size_t combination,
                                   struct drawn *drawn) {
    struct draw draw = {.other_values = combination + 1};
    struct prerequisite *result = &drawn->result;
    bool has_launched;
    /* The launch is checked by ksweep's own kernels. */
    if (!compile_pool_await_builtins(preparation->supervisor, preparation->error) ||
        !launch_at(preparation, draw, drawn, &has_launched))
        return false;
    draw.with_sensitivity = true;
    if (result->need == NEED_SENSITIVITY && !launch_at(preparation, draw, drawn, &has_launched))
        return false;
    if (result->status == STATUS_OK || result->status == STATUS_PENDING)
        return true;
    const char *values = drawn->jobs.other_values;
    if (has_launched && status_is_failure(result->status) &&
        result->status != STATUS_COMPILE_ERROR) {
        result->status = STATUS_WRONG;
        result->reason = arena_format(preparation->arena, "%s; this was with %s, under also_check",
                                      result->reason, values);
        return true;
    }
    const char *note =
        arena_format(preparation->arena, "also_check passed over %s for some cases: %s.", values,
                     result->reason);
    bool is_skipped = result->status == STATUS_SKIPPED; /* the case's own reason will say why */
    *result = (struct prerequisite){.status = STATUS_OK};
    return is_skipped ||
           journal_add_note_once(preparation->supervisor->journal, hash_number(0, combination),
                                 note, preparation->error);
}

/* Other values come first, each for all cases, so that their buffers are filled once. */
bool references_run_batch(struct supervisor *supervisor, const struct batch *batch,
                          struct error *error) {
    struct reference_workers helpers = {.row_count = batch->rows.count};
    size_t rounds = 0;
    EACH(row, batch->rows)
        if (case_other_value_count(supervisor, *row) > rounds)
            rounds = case_other_value_count(supervisor, *row);
    helpers.row_count *= rounds + 1;
    bool ok = true;
    for (size_t round = 0; round <= rounds; round++)
        EACH(row, batch->rows) {
            struct arena arena = {0};
            struct preparation preparation = {supervisor, *row,   batch->restart,
                                              &helpers,   &arena, error};
            struct case_inputs inputs;
            struct drawn other;
            ok = ok && (signal_caught() ||
                        (round == rounds
                             ? inputs_prepare(&preparation, &inputs)
                             : round >= case_other_value_count(supervisor, *row) ||
                                   references_check_other_values(&preparation, round, &other)));
            helpers.rows_done++;
            arena_release(&arena);
        }
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        for (size_t kind = 0; kind < COUNT_OF(helpers.workers); kind++)
            supervisor_dismiss(supervisor, &helpers.workers[kind][backend]);
    return ok;
}
