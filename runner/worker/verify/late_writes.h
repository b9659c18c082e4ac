/* Catches a thread that goes on with a kernel's work after the kernel has returned. Threads may
 * stay, as a library's pool does. But while the outputs are checked, nothing can write to them. */
#pragma once

#include "worker/device/execution.h"

/* Write-protects the buffers, if the job has left threads. faults.c stops one that writes. */
void late_writes_begin(struct execution *exec);
/* Ends that, and replaces the check's result if such a thread is the cause. */
bool late_writes_end(struct execution *exec, bool ok, struct failure *failure);
