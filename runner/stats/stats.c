#include "stats/stats.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

static const double NEGLIGIBLE = 1.01; /* a difference within this factor is not called one */
static const double SIMILAR = 1.05;

const char *const change_names[CHANGE_COUNT] = {"same", "faster", "slower", "inconclusive"};

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double stats_median(double *numbers, size_t count) {
    if (!count)
        return NAN;
    qsort(numbers, count, sizeof *numbers, ascending);
    return (numbers[(count - 1) / 2] + numbers[count / 2]) / 2;
}

/* The largest k with P(Binomial(count, 1/2) < k) <= risk. */
static size_t interval_rank(size_t count, double risk) {
    double n = (double)count, below = 0;
    for (size_t rank = 0;; rank++) {
        double k = (double)rank;
        below += exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) - n * M_LN2);
        if (below > risk)
            return rank;
    }
}

static void student_interval(const double *medians, size_t count, struct estimate *estimate) {
    static const double t_975[] = {[2] = 12.706, [3] = 4.303, [4] = 3.182, [5] = 2.776};
    double n = (double)count, mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += log(medians[i]) / n;
    for (size_t i = 0; i < count; i++)
        squares += pow(log(medians[i]) - mean, 2);
    double half_width = t_975[count] * sqrt(squares / (n - 1) / n);
    estimate->low = exp(mean - half_width);
    estimate->high = exp(mean + half_width);
}

struct estimate stats_estimate(double *medians, size_t count, double tick) {
    struct estimate estimate = {stats_median(medians, count), NAN, NAN};
    if (count < 2)
        return estimate;
    size_t rank = interval_rank(count, 0.025);
    if (rank) {
        estimate.low = medians[rank - 1];
        estimate.high = medians[count - rank];
    } else {
        student_interval(medians, count, &estimate);
    }
    estimate.low = fmax(0, fmin(estimate.low, estimate.value - tick));
    estimate.high = fmax(estimate.high, estimate.value + tick);
    return estimate;
}

struct estimate stats_median_within(double *numbers, size_t count, double tick, double risk) {
    double median = stats_median(numbers, count);
    size_t rank = count ? interval_rank(count, risk) : 0;
    return (struct estimate){median, rank ? fmin(numbers[rank - 1], median - tick) : NAN,
                             rank ? fmax(numbers[count - rank], median + tick) : NAN};
}

double estimate_low(struct estimate estimate) {
    return isnan(estimate.low) ? estimate.value : estimate.low;
}

double estimate_high(struct estimate estimate) {
    return isnan(estimate.high) ? estimate.value : estimate.high;
}

bool stats_is_best(struct estimate estimate, double least_high) {
    return estimate_low(estimate) <= NEGLIGIBLE * least_high;
}

struct estimate stats_ratio(struct estimate before, struct estimate after) {
    return (struct estimate){after.value / before.value, after.low / before.high,
                             after.high / before.low};
}

size_t stats_geometric_means(const struct estimate *grid, size_t rows, size_t columns,
                             struct estimate *means) {
    size_t whole = 0;
    for (size_t column = 0; column < columns; column++)
        means[column] = (struct estimate){0};
    for (const struct estimate *row = grid; row < grid + rows * columns; row += columns) {
        bool is_whole = true;
        for (size_t column = 0; column < columns; column++)
            is_whole &= row[column].value > 0;
        whole += is_whole;
        for (size_t column = 0; is_whole && column < columns; column++) {
            means[column].value += log(row[column].value);
            means[column].low += log(row[column].low);
            means[column].high += log(row[column].high);
        }
    }
    double count = whole ? (double)whole : NAN;
    for (struct estimate *mean = means; mean < means + columns; mean++)
        *mean = (struct estimate){exp(mean->value / count), exp(mean->low / count),
                                  exp(mean->high / count)};
    return whole;
}

enum change stats_change(struct estimate ratio) {
    if (ratio.low > NEGLIGIBLE)
        return CHANGE_SLOWER;
    if (ratio.high < 1 / NEGLIGIBLE)
        return CHANGE_FASTER;
    return stats_is_similar(ratio) ? CHANGE_SAME : CHANGE_INCONCLUSIVE;
}

bool stats_is_similar(struct estimate ratio) {
    return ratio.low >= 1 / SIMILAR && ratio.high <= SIMILAR;
}

/* Bonferroni's correction. A normal tail falls as exp(-z^2 / 2), so one that is n times thinner
 * starts where z^2 is greater by 2 ln n. Two intervals need none: they seldom both miss. */
struct margin stats_margin(const struct estimate *times, size_t count) {
    static const double Z_975 = 1.96;
    double *widths = memory_new(count, sizeof *widths);
    bool have_intervals = count > 0;
    for (size_t i = 0; i < count; i++) {
        /* A time within one tick of 0 has a low end of 0, so only its upper side is usable. */
        widths[i] = times[i].low == 0 ? log(times[i].high / times[i].value)
                                      : log(times[i].high / times[i].low) / 2;
        have_intervals &= !isnan(widths[i]);
    }
    struct margin margin = {NAN, NAN};
    if (have_intervals)
        margin = (struct margin){stats_median(widths, count),
                                 sqrt(1 + 2 * log(fmax((double)count / 2, 1)) / (Z_975 * Z_975))};
    free(widths);
    return margin;
}

struct estimate stats_widen(struct estimate time, struct margin margin) {
    double below = fmax(log(time.value / time.low), margin.least_width);
    double above = fmax(log(time.high / time.value), margin.least_width);
    return (struct estimate){time.value, time.value * exp(-margin.factor * below),
                             time.value * exp(margin.factor * above)};
}
