#include "worker/late_writes.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include "host/pages.h"
#include "worker/sequence.h"

size_t late_writes_count_threads(const struct trial *trial) {
    enum { OTHER_LINKS = 2 }; /* a folder has a link for each folder in it, and two more */
    struct stat tasks;
    if (trial->rig->info.is_gpu || trial->rig->info.is_sanitized ||
        !job_runs_host_code(trial->job) || stat("/proc/self/task", &tasks) != 0)
        return 0;
    return tasks.st_nlink - OTHER_LINKS - thread_pool_thread_count(trial->rig->pool);
}

static void protect(struct rig *rig, int access) {
    EACH(slot, rig->slots) {
        size_t size;
        void *start = pages_start((*slot)->memory, &size);
        if ((*slot)->buffer.role != ROLE_IN)
            mprotect(start, size, access);
    }
}

void late_writes_begin(struct trial *trial) {
    trial->rig->is_write_protected = late_writes_count_threads(trial) > trial->own_threads;
    if (trial->rig->is_write_protected)
        protect(trial->rig, PROT_READ);
}

bool late_writes_end(struct trial *trial, bool ok, struct failure *failure) {
    struct rig *rig = trial->rig;
    if (!rig->is_write_protected)
        return ok;
    const struct slot *written = rig->written_late;
    if (written)
        failure_set(failure, STATUS_WRONG,
                    "%s was still being written by a thread after the kernel had returned",
                    written->buffer.name);
    else if (!ok)
        failure_explain(failure, "; a thread that the kernel started had not ended");
    if (written || !ok) { /* the protection stays, until the process ends */
        failure->is_fatal = trial->knows_cause = true;
        return false;
    }
    protect(rig, PROT_READ | PROT_WRITE);
    rig->is_write_protected = false;
    return true;
}
