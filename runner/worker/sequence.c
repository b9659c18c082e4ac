#include "worker/sequence.h"

bool job_is_pipeline(const struct job *job) {
    const struct operation *first = job->operations.items;
    return job->operations.count > 1 || first->kind != OPERATION_KERNEL || first->stream;
}

bool job_has_host_work(const struct job *job) {
    EACH(operation, job->operations) {
        size_t pageable = 0;
        EACH(argument, operation->arguments)
            pageable += argument->kind == ARGUMENT_BUFFER &&
                        job->buffers.items[argument->buffer].placement == PLACEMENT_HOST;
        if (operation->kind == OPERATION_CALL || pageable)
            return true;
    }
    return false;
}

bool job_runs_host_code(const struct job *job) {
    return !backends[job->backend].has_blocks || job_has_calls(job);
}

/* `forked` holds the streams that already wait for all that is on stream 0, and may be ahead of it.
 */
static bool join(struct rig *rig, uint64_t *forked, struct failure *failure) {
    for (unsigned stream = 1; *forked; stream++) {
        if ((*forked >> stream & 1) && !rig->driver->order(rig->device, 0, stream, failure))
            return false;
        *forked &= ~((uint64_t)1 << stream);
    }
    return true;
}

static bool fork_off(struct rig *rig, unsigned stream, uint64_t *forked, struct failure *failure) {
    bool is_new = !(*forked >> stream & 1);
    *forked |= (uint64_t)1 << stream;
    return !is_new || rig->driver->order(rig->device, stream, 0, failure);
}

bool pipeline_run(struct trial *trial, size_t first, size_t end, bool is_timed,
                  struct failure *failure) {
    struct rig *rig = trial->rig;
    const struct driver *driver = rig->driver;
    uint64_t forked = 0;
    if (!driver->begin_span(rig->device, is_timed, failure))
        return false;
    for (size_t i = first; i < end; i++) {
        const struct operation *operation = &trial->job->operations.items[i];
        if (!(operation->stream ? fork_off(rig, operation->stream, &forked, failure)
                                : join(rig, &forked, failure)) ||
            (operation->waits && i > first && !driver->wait(rig->device, failure)) ||
            !trial_enqueue(trial, i, 0, failure) ||
            (operation->waits && i + 1 < end && !driver->wait(rig->device, failure)))
            return false;
    }
    return join(rig, &forked, failure) && driver->end_span(rig->device, is_timed, failure);
}

bool pipeline_run_apart(struct trial *trial, struct failure *failure) {
    struct rig *rig = trial->rig;
    if (!rig->driver->wait(rig->device, failure))
        return false;
    for (size_t i = 0; i < trial->kernels.count; i++)
        if (!(trial->job->operations.items[i].kind == OPERATION_KERNEL
                  ? rig->driver->enqueue(rig->device, trial->kernels.items[i], 1, failure) &&
                        rig->driver->wait(rig->device, failure)
                  : pipeline_run(trial, i, i + 1, true, failure)))
            return false;
    return true;
}
