#include "worker/verify/late_writes.h"

#include <sys/mman.h>

#include "host/pages.h"

static void protect(struct device_context *context, int access) {
    EACH(buffer, context->buffers) {
        size_t size;
        void *start = pages_start((*buffer)->memory, &size);
        if ((*buffer)->info.role != ROLE_IN)
            mprotect(start, size, access);
    }
}

void late_writes_begin(struct execution *exec) {
    exec->context->is_write_protected = execution_count_threads(exec) > exec->own_threads;
    if (exec->context->is_write_protected)
        protect(exec->context, PROT_READ);
}

bool late_writes_end(struct execution *exec, bool ok, struct failure *failure) {
    struct device_context *context = exec->context;
    if (!context->is_write_protected)
        return ok;
    const struct device_buffer *written = context->written_late;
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
