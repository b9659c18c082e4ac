/* The counters of a device that runs on this process's threads, through perf_event_open. */
#pragma once

#include "backend/api/device.h"

/* Gives up on a device that has its own cores. */
DRIVER_FUNCTION(count) perf_count;
/* Why the processor's own counters cannot be read here, or NULL if they can. */
const char *perf_obstacle(struct arena *arena);
