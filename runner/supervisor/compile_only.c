/* All that can be learned of a plan without a device: whether its programs compile, and take their
 * arguments. */
#include "backend/api/binary.h"
#include "base/text.h"
#include "job/protocol.h"
#include "supervisor/signals.h"
#include "supervisor/stages.h"

static bool is_accepted(struct supervisor *supervisor, const struct job *job,
                        const struct operation *operation, struct arena *arena,
                        struct failure *failure) {
    if (operation->kind == OPERATION_COPY)
        return true;
    uint64_t key = job->programs.items[operation->program].key;
    struct binary binary = {0};
    struct error unused;
    bool ok = prerequisite_find(supervisor, key)->status != STATUS_OK ||
              !binary_read(&binary, program_path(arena, supervisor->batch_folders.scratch, key),
                           &unused) ||
              binary_accepts(&binary, operation, job->buffers.items, failure);
    binary_release(&binary);
    return ok;
}

/* Adds each reason once. */
static bool check_arguments(struct supervisor *supervisor, const struct batch *batch, size_t row,
                            string_list *reasons, struct error *error) {
    struct arena arena = {0};
    struct case_jobs jobs;
    struct failure failure;
    bool ok = batch_jobs(supervisor, batch, row, &arena, &jobs, error);
    for (enum scope scope = 0; ok && scope < SCOPE_COUNT; scope++) {
        const struct job *job = jobs.of[scope];
        for (size_t i = 0; job && i < job->operations.count; i++) {
            const struct operation *operation = &job->operations.items[i];
            if (is_accepted(supervisor, job, operation, &arena, &failure))
                continue;
            const char *reason = arena_format(
                &arena, "%s: %s", job->programs.items[operation->program].program->kernel,
                failure.reason);
            if (strings_find(*reasons, reason) < 0)
                LIST_ADD(&supervisor->arena, *reasons, arena_string(&supervisor->arena, reason));
        }
    }
    arena_release(&arena);
    return ok;
}

bool supervisor_compile(struct supervisor *supervisor, FILE *stream, bool *all_compiled,
                        struct error *error) {
    struct batch batch = {.restart = 1};
    supervisor->batch_devices = plan_device_set(supervisor->plan, 0);
    supervisor->batch_folders.scratch = supervisor->scratch;
    for (size_t row = 0; row < supervisor->plan->cases.count; row++)
        LIST_ADD(&supervisor->arena, batch.rows, row);
    progress_init(&supervisor->progress);
    bool ok = compile_batch(supervisor, &batch, error);
    progress_end(&supervisor->progress);
    *all_compiled = true;
    EACH(result, supervisor->prerequisites) {
        if (result->status == STATUS_PENDING && result->reason)
            ok = ok && error_set(error, "%s", result->reason);
        else if (result->reason)
            fprintf(stream, "%s: %s\n%s", status_names[result->status], result->reason,
                    result->log);
        *all_compiled &= result->status == STATUS_OK || result->status == STATUS_INVALID;
    }
    string_list mismatches = {0};
    for (size_t row = 0; ok && row < batch.rows.count && !signal_caught(); row++)
        ok = check_arguments(supervisor, &batch, row, &mismatches, error);
    EACH(reason, mismatches)
        fprintf(stream, "%s: %s\n", status_names[STATUS_COMPILE_ERROR], *reason);
    *all_compiled &= !mismatches.count;
    return ok;
}
