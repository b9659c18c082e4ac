/* What a backend can tell about a device that is not here, for `plan --compile`. */
#pragma once

#include "backend/api/binary.h"
#include "job/device_info.h"

struct preview_ops {
    /* Gives a stand-in the limits and features of its `target`. Fails if that is no architecture.
     */
    bool (*describe)(struct device_info *device, struct error *error);
    /* Sets a kernel's metrics, and fails as a run would before the launch. */
    bool (*admit)(const struct device_info *device, const struct binary *binary,
                  const struct launch *launch, double *metrics, struct failure *failure);
    /* The size of a global variable, or 0 if the binary has none of that name. */
    size_t (*variable_bytes)(const struct binary *binary, const char *name);
};
