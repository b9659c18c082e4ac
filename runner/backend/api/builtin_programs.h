/* The programs of ksweep's own kernels, from the sources that a backend names. */
#pragma once

#include "backend/api/traits.h"

/* The kernels that flush the cache, poison memory and check outputs. */
struct program builtin_kernels_program(struct arena *arena, const struct backend *backend,
                                       const struct device_info *device);
/* The kernel that measures the device's ceilings. */
struct program ceiling_program(struct arena *arena, const struct backend *backend,
                               const struct device_info *device);
/* The kernel that measures the ceiling of its tensor cores, for a type that they multiply. */
struct program tensor_ceiling_program(struct arena *arena, const struct backend *backend,
                                      const struct device_info *device, enum dtype type);
