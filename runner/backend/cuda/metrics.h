/* The CUPTI metrics behind ksweep's counters, and which of them a chip has. */
#pragma once

#include "job/counters.h"
#include "job/measurement.h"

/* A counter is a metric times `scale`, or else one metric divided by another. */
struct cupti_metric {
    const char *name; /* NULL if the chip has none for the counter */
    double scale;
    const char *divisor; /* or NULL */
};

bool metric_exists_on_gpus(const char *counter);
/* `availability` is CUPTI's image of the counters that may be read, or NULL for all of the chip's.
 * This needs no GPU. */
struct cupti_metric metric_on_chip(const char *counter, const char *chip,
                                   const uint8_t *availability);
