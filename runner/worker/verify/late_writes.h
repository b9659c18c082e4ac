/* A thread may go on with a kernel's work after the kernel has returned. These functions stand
 * around the check of a launch, and catch such a thread. */
#pragma once

#include "worker/device/execution.h"

struct late_writes {
    uint64_t seed;
    uint64_t *hashes; /* of some bytes of each buffer; on the heap, or NULL */
};

struct late_writes late_writes_begin(struct execution *exec);
/* Replaces the check's result `ok` if such a thread is to blame. */
bool late_writes_end(struct execution *exec, struct late_writes *watch, bool ok,
                     struct failure *failure);
