/* Catches a thread that goes on with a kernel's work after the kernel has returned. Threads may
 * stay, as a library's pool does. But while the outputs are checked, nothing can write to them. */
#pragma once

#include "worker/execution.h"

/* The process's threads, less the gang's. 0 for a job that could not start any that matter. */
size_t late_writes_count_threads(const struct trial *trial);

/* Write-protects the buffers, if the job has left threads. faults.c stops one that writes. */
void late_writes_begin(struct trial *trial);
/* Ends that, and replaces the check's result if such a thread is the cause. */
bool late_writes_end(struct trial *trial, bool ok, struct failure *failure);
