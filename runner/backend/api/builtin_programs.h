/* The programs of ksweep's own kernels, from the sources that a backend names. */
#pragma once

#include "backend/api/traits.h"

/* The kernels that flush the cache, poison memory and check outputs. */
struct program builtin_kernels_program(struct arena *arena, const struct backend *backend,
                                       const struct device_info *device);
/* The kernel that measures the device's ceilings. */
struct program ceiling_program(struct arena *arena, const struct backend *backend,
                               const struct device_info *device);
