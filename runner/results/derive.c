/* From each row's restarts to its time, and from all rows to the best. */
#include <math.h>
#include <stddef.h>
#include <stdlib.h>

#include "results/warnings.h"

/* Once a case is found to remember its inputs, its times on a seen input do not count. */
static bool counts_in(const struct row *row, const struct restart *restart, enum stage stage) {
    unsigned bit = WARNING_BIT(WARNING_REMEMBERS_INPUTS);
    const struct restart *last = &row->restarts.items[row->restarts.count - 1];
    return restart->stage == stage &&
           (last->stage != stage || (restart->warnings & bit) || !(last->warnings & bit));
}

/* Fills `numbers` with one member of each restart of one stage, where it is known. */
static size_t gather(const struct row *row, size_t member, enum stage stage, double *numbers) {
    size_t count = 0;
    EACH(restart, row->restarts) {
        numbers[count] = *(const double *)((const char *)restart + member);
        count += counts_in(row, restart, stage) && !isnan(numbers[count]);
    }
    return count;
}

static double median_of(const struct row *row, size_t member, enum stage stage, double *numbers) {
    return stats_median(numbers, gather(row, member, stage, numbers));
}

/* The latest that the row has restarts of, up to `last`. */
static enum stage latest_stage(const struct row *row, enum stage last) {
    enum stage latest = row->summary.coordinates ? STAGE_SCREENING : STAGE_MEASURING;
    EACH(restart, row->restarts)
        latest = restart->stage <= last ? restart->stage : latest;
    return latest;
}

/* Any node might have measured the case, so its interval must cover them all. */
static struct estimate across_nodes(const struct row *row, struct estimate time) {
    double ratio = fmax(row->node_ratio, 1);
    return (struct estimate){time.value, time.low / ratio, time.high * ratio};
}

static void derive_times(struct row *row) {
    row->time = row->confirmed_time = (struct estimate){NAN, NAN, NAN};
    row->min_us = row->rank_us = NAN;
    row->restart_count = row->confirmation_count = row->sample_count = row->warnings = 0;
    row->is_best = false;
    if (!status_has_times(row->status))
        return;
    double *numbers = memory_new(row->restarts.count, sizeof *numbers);
    double tick = fmax(row->metrics[METRIC_TICK_US], 0);
    size_t median = offsetof(struct restart, median_us);
    /* In a search each stage chose the case for the next, so only the latest is free of luck. */
    enum stage counted =
        latest_stage(row, row->summary.coordinates ? STAGE_CONFIRMATION : STAGE_MEASURING);
    row->rank_us = median_of(row, median, latest_stage(row, STAGE_MEASURING), numbers);
    row->restart_count = (unsigned)gather(row, median, counted, numbers);
    row->time = across_nodes(row, stats_estimate(numbers, row->restart_count, tick));
    row->confirmation_count = (unsigned)gather(row, median, STAGE_CONFIRMATION, numbers);
    row->confirmed_time = across_nodes(row, stats_estimate(numbers, row->confirmation_count, tick));
    row->metrics[METRIC_COMPILE_MS] =
        median_of(row, offsetof(struct restart, compile_ms), counted, numbers);
    row->metrics[METRIC_UPLOAD_MS] =
        median_of(row, offsetof(struct restart, upload_ms), counted, numbers);
    row->metrics[METRIC_DOWNLOAD_MS] =
        median_of(row, offsetof(struct restart, download_ms), counted, numbers);
    free(numbers);
    EACH(step, row->steps)
        step->time = stats_estimate(step->times_us.items, step->times_us.count, tick);
    EACH(restart, row->restarts) {
        restart->is_counted = counts_in(row, restart, counted);
        if (!restart->is_counted)
            continue;
        row->sample_count += (unsigned)restart->times_us.count;
        EACH(time, restart->times_us)
            row->min_us = fmin(row->min_us, *time);
    }
}

/* Such a winner competes with its fresh time, so the other finalist is measured afresh in turn. */
static void demote_slower_winners(struct results *results) {
    struct hash_index spaces = {0};
    double *least_high = memory_new(results->rows.count, sizeof *least_high);
    for (size_t i = 0; i < results->rows.count; i++) {
        const struct row *row = &results->rows.items[i];
        if (!row->is_finalist || !row->summary.coordinates)
            continue;
        size_t first = hash_index_add(&spaces, row->summary.coordinates->space, i);
        least_high[first] = fmin(first == i ? INFINITY : least_high[first], row->time.high);
    }
    EACH(row, results->rows)
        if (row->is_finalist && row->summary.coordinates && row->confirmation_count > 1 &&
            !stats_is_best(row->time,
                           least_high[hash_index_add(&spaces, row->summary.coordinates->space, 0)]))
            row->rank_us = fmax(row->rank_us, row->time.value);
    free(least_high);
    hash_index_release(&spaces);
}

static uint64_t comparison_group_of(const struct results *results, const struct row *row) {
    uint64_t hash = value_hash(row->summary.problem, results_parameter(results, row, "timer"));
    return results_group(results, row, hash, "cache");
}

static void mark_best(struct results *results) {
    struct hash_index groups = {0};
    double *least_high = memory_new(results->rows.count, sizeof *least_high);
    for (size_t i = 0; i < results->rows.count; i++) {
        struct row *row = &results->rows.items[i];
        row->comparison_group = comparison_group_of(results, row);
        least_high[i] = INFINITY;
        size_t first = hash_index_add(&groups, row->comparison_group, i);
        if (row_competes(row))
            least_high[first] = fmin(least_high[first], estimate_high(row->time));
    }
    EACH(row, results->rows)
        row->is_best =
            row_competes(row) &&
            stats_is_best(row->time, least_high[hash_index_add(&groups, row->comparison_group, 0)]);
    free(least_high);
    hash_index_release(&groups);
}

bool results_is_precise(const struct results *results, const struct row *row) {
    return !results->precision ||
           (row->time.high - row->time.low) / 2 <= results->precision * row->time.value;
}

void results_derive(struct results *results) {
    EACH(row, results->rows) {
        derive_times(row);
        const struct ceiling *ceiling = results_ceiling(results, row);
        row->ceiling = ceiling ? ceiling : row->ceiling;
    }
    demote_slower_winners(results);
    warnings_compare_outputs(results);
    mark_best(results);
    warnings_derive(results);
}
