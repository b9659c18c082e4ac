/* What NVIDIA's CUDA driver knows about, and does for, a GPU that another API has found. */
#pragma once

#include "job/device_info.h"

enum { NVIDIA_VENDOR = 0x10DE };

/* Sets the cache's size, the memory's peak and the traits of the GPU that has the device's UUID. A
 * MIG instance gets its own UUID. Does nothing without that driver.
 * False if CUDA_VISIBLE_DEVICES hides the GPU: a scheduler may have given it to another job. */
bool nvidia_describe(struct arena *arena, struct device_info *info);

/* Makes a CUDA context on that GPU, for the life of the process. The driver keeps a GPU at its full
 * clock while it has one. False if the driver does not list the GPU, or makes no context. */
bool nvidia_hold_clock(const char *uuid);
