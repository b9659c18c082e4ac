#include "supervisor/preview.h"

#include <math.h>

#include "backend/api/device.h"
#include "backend/api/preview.h"
#include "backend/registry.h"
#include "plan/target/tasks.h"
#include "supervisor/compile_queue.h"
#include "supervisor/prerequisites.h"

bool preview_compile(struct supervisor *supervisor, struct error *error) {
    struct batch batch = {.restart = 1};
    supervisor->batch_devices = plan_device_set(supervisor->plan, 0);
    supervisor->batch_folders.scratch = supervisor->scratch;
    for (size_t row = 0; row < supervisor->plan->cases.count; row++)
        LIST_ADD(&supervisor->arena, batch.rows, row);
    progress_init(&supervisor->progress);
    bool ok = compile_batch(supervisor, &batch, error);
    progress_end(&supervisor->progress);
    EACH(result, supervisor->prerequisites)
        if (result->status == STATUS_PENDING && result->reason)
            ok = ok && error_set(error, "%s", result->reason);
        else if (result->reason)
            fputs(result->log, stderr);
    return ok;
}

/* Release the binary either way. */
static bool read_binary(struct supervisor *supervisor, uint64_t key, struct arena *arena,
                        struct binary *binary) {
    struct error unused;
    *binary = (struct binary){0};
    return prerequisite_find(supervisor, key)->status == STATUS_OK &&
           binary_read(binary, program_path(arena, supervisor->scratch, key), &unused);
}

static bool admits_operation(struct supervisor *supervisor, const struct job *job,
                             const struct operation *operation, struct arena *arena,
                             double *metrics, struct failure *failure) {
    const struct preview_ops *ops = backends[job->backend]->preview;
    const struct job_program *entry = &job->programs.items[operation->program];
    struct binary binary;
    bool ok = true;
    if (read_binary(supervisor, entry->key, arena, &binary)) {
        if (ops && operation->kind == OPERATION_KERNEL)
            ok = ops->admit(job->device, &binary,
                            &binary_operation(&binary, operation, arena)->launch, metrics, failure);
        ok = binary_accepts(&binary, operation, job->buffers.items, failure) && ok;
    }
    binary_release(&binary);
    return ok ||
           failure_set(failure, failure->status, "%s: %s", entry->program->kernel, failure->reason);
}

/* A setup or a reference need not have the variable. */
static bool has_variable(struct supervisor *supervisor, const struct job *job,
                         const struct buffer *buffer, struct arena *arena,
                         struct failure *failure) {
    bool found = job->output_prefix != NULL, ok = true;
    EACH(entry, job->programs) {
        struct binary binary;
        size_t size = read_binary(supervisor, entry->key, arena, &binary)
                          ? backends[job->backend]->preview->variable_bytes(&binary, buffer->symbol)
                          : 0;
        found |= size > 0;
        ok = ok && (!size || symbol_holds(buffer->symbol, size, buffer_bytes(buffer), failure));
        binary_release(&binary);
    }
    return ok && (found || symbol_is_missing(buffer, failure));
}

static bool admits_job(struct supervisor *supervisor, const struct job *job, struct arena *arena,
                       double *metrics, struct failure *failure) {
    struct measurement later = measurement_new(STATUS_OK, NULL);
    EACH(operation, job->operations) {
        metrics = isnan(metrics[METRIC_REGISTERS]) ? metrics : later.metrics;
        if (operation->kind != OPERATION_COPY &&
            !admits_operation(supervisor, job, operation, arena, metrics, failure))
            return false;
    }
    EACH(buffer, job->buffers)
        if (buffer->symbol && backends[job->backend]->preview &&
            !has_variable(supervisor, job, buffer, arena, failure))
            return false;
    return true;
}

bool preview_case(struct supervisor *supervisor, size_t row, struct arena *arena,
                  struct measurement *preview, struct error *error) {
    struct case_jobs jobs;
    struct prerequisite blocker;
    if (!plan_jobs(supervisor->plan, row, (struct draw){0}, supervisor->batch_folders, arena, &jobs,
                   error))
        return false;
    bool is_ready = case_is_ready(supervisor, row, &jobs, CASE_STAGE_SETUP, arena, &blocker);
    *preview =
        measurement_new(is_ready ? STATUS_OK : blocker.status, is_ready ? NULL : blocker.reason);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        struct measurement other = measurement_new(STATUS_OK, NULL);
        struct failure failure;
        if (!jobs.of[scope] ||
            admits_job(supervisor, jobs.of[scope], arena,
                       scope == SCOPE_CASE ? preview->metrics : other.metrics, &failure) ||
            preview->status != STATUS_OK)
            continue;
        preview->status = failure.status;
        preview->reason = scope == SCOPE_CASE
                              ? arena_string(arena, failure.reason)
                              : arena_format(arena, "%s: %s", scope_keys[scope], failure.reason);
    }
    return true;
}
