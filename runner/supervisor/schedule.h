/* Decides what to measure next, as a pure function of the measuring options and the results. */
#pragma once

#include "experiment/experiment.h"
#include "results/results.h"

/* One restart of cases that can share a worker: the same device, and the same use of caches. */
struct batch {
    unsigned restart; /* from 1 */
    bool observes;    /* reads counters instead of taking times, once all times are taken */
    bool sanitizes;   /* runs sanitizers instead of taking times; comes before `observes` */
    index_list rows;  /* in the order to visit them, on the heap; empty when all is measured */
};

/* The results must be derived if the options ask for a precision or a sanitizer. */
struct batch schedule_next(const struct measure_options *measuring, const struct results *results);

/* How many more measurements the cases need, as far as is known. */
size_t schedule_remaining(const struct measure_options *measuring, const struct results *results);
