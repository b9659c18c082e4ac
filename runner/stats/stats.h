/* From restarts to a time with an interval, and from two of those to a verdict.
 *
 * Samples in one process share its memory layout and its moment, so they are not independent.
 * Only the medians of separate restarts are treated as such. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A median and its 95% interval. What is not known is NaN. */
struct estimate {
    double value, low, high;
};

/* Sorts the numbers. NaN if there are none. */
double stats_median(double *numbers, size_t count);

/* Sorts the restarts' medians. Six or more give an interval that assumes no distribution, two to
 * five Student's t on their logarithms, and one none. It is at least `tick` wide each way. */
struct estimate stats_estimate(double *medians, size_t count, double tick);

/* The ends of the interval, or the value itself where there is no interval. */
double estimate_low(struct estimate estimate);
double estimate_high(struct estimate estimate);

/* Whether nothing is shown to be faster, given the least estimate_high of its rivals. */
bool stats_is_best(struct estimate estimate, double least_high);

enum change { CHANGE_SAME, CHANGE_FASTER, CHANGE_SLOWER, CHANGE_INCONCLUSIVE, CHANGE_COUNT };
extern const char *const change_names[CHANGE_COUNT];

/* The time after over the time before. */
struct estimate stats_ratio(struct estimate before, struct estimate after);
enum change stats_change(struct estimate ratio);
/* Whether the whole interval is within 5%, be there a difference or not. */
bool stats_is_similar(struct estimate ratio);

/* Among many 95% intervals some miss, and some are narrow by luck. A margin widens each so that all
 * hold at once, and the extremes of many cases can be compared. */
struct margin {
    double least_width; /* of each side, as a logarithm: the typical one */
    double factor;      /* for each side's width; NaN if a time has no interval */
};

struct margin stats_margin(const struct estimate *times, size_t count);
struct estimate stats_widen(struct estimate time, struct margin margin);
