/* Kernel times from CUPTI's activity records: the GPU's own stamps at a kernel's start and end. */
#pragma once

#include "job/measurement.h"

struct cupti *cupti_new(void); /* NULL if it is not installed */
void cupti_free(struct cupti *cupti);

enum tracing { TRACING_OFF, TRACING_KERNELS, TRACING_ALL /* copies and fills too */ };

/* Turns tracing on or off, forgets earlier launches, and says whether it is on: CUPTI can load and
 * still refuse, as under a profiler. The device must be idle. */
bool cupti_trace(struct cupti *cupti, enum tracing wanted);
/* Drops the records so far. The device must be idle. */
void cupti_forget(struct cupti *cupti);
/* Gives the time from the first start to the last end since cupti_forget. The device must be idle.
 */
bool cupti_span(struct cupti *cupti, double *time_ms, struct failure *failure);

/* For cupti_collect: to be called for every launch while tracing, in order. */
void cupti_expect(struct cupti *cupti, bool is_timed);
/* Adds the times of the timed launches, on the heap. The device must be idle. */
bool cupti_collect(struct cupti *cupti, number_list *times_us, struct failure *failure);
