/* The host's counters, through perf_event_open, for any device that runs on this process's threads.
 */
#pragma once

#include "backend/api/counter_session.h"

/* As the driver's `count`. */
bool perf_count(const struct counter_session *counting, struct failure *failure);
