/* Estimates a time and its interval from restarts, and compares two such estimates.
 *
 * Samples from one process share its memory layout and the machine's state at that time, so they
 * are not independent. Only the medians of separate restarts are treated as independent. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A median and its 95% interval. What is not known is NaN. */
struct estimate {
    double value, low, high;
};

/* Sorts the numbers and returns their median, or NaN if there are none. */
double stats_median(double *numbers, size_t count);

/* Estimates from the restarts' medians, which it sorts. Six or more give a distribution-free
 * interval. Two to five give Student's t on their logarithms. One gives no interval. An interval
 * reaches at least `tick` to each side. */
struct estimate stats_estimate(double *medians, size_t count, double tick);

/* A median with a distribution-free interval, each end of which is wrong with a chance of at most
 * `risk`. Too few numbers give no interval. It sorts the numbers. */
struct estimate stats_median_within(double *numbers, size_t count, double tick, double risk);

/* The ends of the interval, or the value itself where there is no interval. */
double estimate_low(struct estimate estimate);
double estimate_high(struct estimate estimate);

/* Whether no case in its group is shown to be faster. `least_high` is their least estimate_high. */
bool stats_is_best(struct estimate estimate, double least_high);

enum change { CHANGE_SAME, CHANGE_FASTER, CHANGE_SLOWER, CHANGE_INCONCLUSIVE, CHANGE_COUNT };
extern const char *const change_names[CHANGE_COUNT];

/* The time after, divided by the time before. */
struct estimate stats_ratio(struct estimate before, struct estimate after);
/* The geometric mean of each column of a row-major grid, over the rows whose values are all above
 * 0. Returns the number of those rows. A mean's interval joins the ends of its column's intervals,
 * since the errors of one run may be alike. */
size_t stats_geometric_means(const struct estimate *grid, size_t rows, size_t columns,
                             struct estimate *means);
enum change stats_change(struct estimate ratio);
/* Whether the ratio's whole interval is within 5% of 1, even if it shows a difference. */
bool stats_is_similar(struct estimate ratio);

/* Among many 95% intervals some miss, and some are narrow by luck. A margin widens each so that all
 * hold at once, and the extremes of many cases can be compared. */
struct margin {
    double least_width; /* the median width of one side, as a logarithm */
    double factor;      /* for each side's width; NaN if a time has no interval */
};

struct margin stats_margin(const struct estimate *times, size_t count);
struct estimate stats_widen(struct estimate time, struct margin margin);
