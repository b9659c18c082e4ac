/* Whether a job fits the host's memory, which holds more than its buffers. */
#pragma once

#include "job/device_info.h"

/* Fails with `invalid` if the machine would have to swap, or a cgroup to kill the worker. */
bool host_memory_fits(const struct device_info *device, const struct job *job, double free_bytes,
                      struct failure *failure);
