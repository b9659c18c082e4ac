/* Threads may stay, as a library's pool does. On a CPU the outputs are then write-protected, and
 * worker/faults.c stops a thread that writes to them. A GPU's driver has threads and pages of its
 * own, so there some random bytes of the host's buffers are read before and after the check. */
#include "worker/verify/late_writes.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "backend/api/pages.h"
#include "base/clock.h"
#include "base/hash.h"

static void protect(struct device_context *context, int access) {
    EACH(buffer, context->buffers) {
        size_t size;
        void *start = pages_start((*buffer)->memory, &size);
        if ((*buffer)->info.role != ROLE_IN)
            mprotect(start, size, access);
    }
}

static uint64_t hash_some_bytes(const struct device_buffer *buffer, uint64_t seed) {
    enum { BYTES = 256 };
    const struct memory *memory = buffer->memory;
    uint64_t hash = 0;
    for (size_t i = 0; memory->host && memory->size && buffer->info.role != ROLE_IN && i < BYTES;
         i++)
        hash = hash_number(hash, memory->host[memory->front + hash_number(seed, i) % memory->size]);
    return hash;
}

struct late_writes late_writes_begin(struct execution *exec) {
    struct device_context *context = exec->context;
    struct late_writes watch = {(uint64_t)clock_ns(), NULL};
    context->is_write_protected = execution_count_threads(exec) > exec->own_threads;
    if (context->is_write_protected)
        protect(context, PROT_READ);
    else if (job_computes_on_host(exec->job))
        watch.hashes = memory_new(context->buffers.count, sizeof *watch.hashes);
    for (size_t i = 0; watch.hashes && i < context->buffers.count; i++)
        watch.hashes[i] = hash_some_bytes(context->buffers.items[i], watch.seed);
    return watch;
}

bool late_writes_end(struct execution *exec, struct late_writes *watch, bool ok,
                     struct failure *failure) {
    struct device_context *context = exec->context;
    const struct device_buffer *written = context->written_late;
    for (size_t i = 0; watch->hashes && i < context->buffers.count; i++)
        if (watch->hashes[i] != hash_some_bytes(context->buffers.items[i], watch->seed))
            written = context->buffers.items[i];
    free(watch->hashes);
    if (!context->is_write_protected && !written)
        return ok;
    if (written)
        failure_set(failure, STATUS_WRONG,
                    "%s was still being written by a thread after the kernel had returned",
                    written->info.name);
    else if (!ok)
        failure_explain(failure, "; a thread that the kernel started had not ended");
    if (written || !ok) { /* the protection stays, until the process ends */
        failure->is_fatal = exec->knows_cause = true;
        return false;
    }
    protect(context, PROT_READ | PROT_WRITE);
    context->is_write_protected = false;
    return true;
}
