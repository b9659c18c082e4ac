/* Puts the device's caches and clocks in the state in which a sample must start. */
#pragma once

#include "worker/device/context.h"

/* `cold` leaves no buffer in the cache and no line dirty, since writing dirty lines back would add
 * to the kernel's time. `dirty` fills the cache with dirty lines. On the host, the buffers' lines
 * must have been flushed already, as execution_reset does. */
bool evict_cache(struct device_context *context, enum cache_mode mode, struct failure *failure);

/* Keeps an idle device busy until its clocks are up. */
bool warm_device(struct device_context *context, struct failure *failure);
