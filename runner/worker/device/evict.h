/* The state of the device's caches and clocks when a sample starts. */
#pragma once

#include "worker/device/context.h"

/* For `cold`, leaves none of the buffers in the cache and no line dirty: the write-back of dirty
 * lines would be charged to the kernel. For `dirty`, leaves it full of them. On the host, the
 * buffers' lines must have been flushed already, as trial_reset does. */
bool evict_cache(struct device_context *context, enum cache_mode mode, struct failure *failure);

/* Keeps an idle device busy until its clocks are up. */
bool warm_device(struct device_context *context, struct failure *failure);
