/* Measures a device's ceilings: the best rates that a plain built-in kernel reaches. */
#pragma once

#include "worker/device/context.h"

/* Adds a reading for each enum ceiling_kind. `threads` is for a backend without blocks.
 * The tensor cores are measured only if `arithmetic` names them. */
bool ceiling_measure(struct device_context *context, size_t threads, struct arithmetic arithmetic,
                     struct arena *arena, struct measurement *measurement, struct failure *failure);
