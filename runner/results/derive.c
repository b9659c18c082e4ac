#include "results/derive.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>

#include "results/objective.h"

/* Once a case is found to remember its inputs, its times on a seen input do not count. */
static bool counts_in(const struct row *row, const struct restart *restart, enum stage stage) {
    unsigned bit = WARNING_BIT(WARNING_REMEMBERS_INPUTS);
    const struct restart *last = &row->restarts.items[row->restarts.count - 1];
    return restart->stage == stage &&
           (last->stage != stage || (restart->warnings & bit) || !(last->warnings & bit));
}

/* Fills `numbers` with the double at offset `member` of each restart of the stage, except NaNs. */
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

/* The latest stage, up to `last`, in which the row has restarts. */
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
    row->metrics[METRIC_PIPELINE_MS] =
        median_of(row, offsetof(struct restart, pipeline_ms), counted, numbers);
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

static void derive_costs(const struct results *results, struct row *row) {
    row->cost = row->screening_cost = row->rank_cost = NAN;
    if (!status_has_times(row->status))
        return;
    row->cost = objective_cost(results, row, row->time.value, STAGE_CONFIRMATION);
    row->screening_cost =
        objective_cost(results, row, row->restarts.items[0].median_us, STAGE_SCREENING);
    row->rank_cost = objective_cost(results, row, row->rank_us, STAGE_MEASURING);
}

/* The cost at the ends of the time's interval. */
static struct estimate cost_of(const struct results *results, const struct row *row) {
    double a = objective_cost(results, row, row->time.low, STAGE_CONFIRMATION),
           b = objective_cost(results, row, row->time.high, STAGE_CONFIRMATION);
    return (struct estimate){row->cost, fmin(a, b), fmax(a, b)};
}

/* A search's winner that proves worse than another finalist is ranked by its confirmation. The
 * other finalist then wins, and is confirmed in turn. */
static void demote_worse_winners(struct results *results) {
    struct hash_index spaces = {0};
    double *least_high = memory_new(results->rows.count, sizeof *least_high);
    for (size_t i = 0; i < results->rows.count; i++) {
        const struct row *row = &results->rows.items[i];
        if (!row->is_finalist || !row->summary.coordinates || isnan(row->cost))
            continue;
        size_t first = hash_index_add(&spaces, row->summary.coordinates->space, i);
        least_high[first] =
            fmin(first == i ? INFINITY : least_high[first], cost_of(results, row).high);
    }
    EACH(row, results->rows) {
        size_t first;
        if (!row->is_finalist || !row->summary.coordinates || row->confirmation_count < 2 ||
            !hash_index_find(&spaces, row->summary.coordinates->space, &first) ||
            stats_is_best(cost_of(results, row), least_high[first]))
            continue;
        row->rank_us = fmax(row->rank_us, row->time.value);
        row->rank_cost = fmax(row->rank_cost, row->cost);
    }
    free(least_high);
    hash_index_release(&spaces);
}

/* The winner of a space is its first finalist in rank, once that has been measured afresh. */
static void mark_winners(struct results *results) {
    struct hash_index spaces = {0};
    struct row **leaders = memory_new(results->rows.count, sizeof *leaders);
    EACH(row, results->rows) {
        row->is_winner = false;
        if (!row->is_finalist || !row->summary.coordinates || !status_has_times(row->status))
            continue;
        struct row **leader =
            &leaders[hash_index_add(&spaces, row->summary.coordinates->space, spaces.count)];
        *leader = *leader && rows_rank_by_cost(*leader, row) <= 0 ? *leader : row;
    }
    for (size_t i = 0; i < spaces.count; i++)
        leaders[i]->is_winner = leaders[i]->confirmation_count > 0;
    free(leaders);
    hash_index_release(&spaces);
}

/* Whether each row is among the best of its comparison group. Only rows for which `sets_bar` holds
 * can beat another. The caller frees the array. */
static bool *find_best(const struct results *results, bool (*sets_bar)(const struct row *)) {
    const struct row *rows = results->rows.items;
    struct hash_index groups = {0};
    double *least_high = memory_new(results->rows.count, sizeof *least_high);
    bool *is_best = memory_new(results->rows.count, sizeof *is_best);
    for (size_t i = 0; i < results->rows.count; i++) {
        size_t first = hash_index_add(&groups, rows[i].comparison_group, i);
        least_high[i] = INFINITY;
        if (sets_bar(&rows[i]))
            least_high[first] = fmin(least_high[first], estimate_high(rows[i].time));
    }
    for (size_t i = 0; i < results->rows.count; i++) {
        size_t first = hash_index_add(&groups, rows[i].comparison_group, i);
        is_best[i] = row_competes(&rows[i]) && stats_is_best(rows[i].time, least_high[first]);
    }
    free(least_high);
    hash_index_release(&groups);
    return is_best;
}

bool results_is_precise(const struct results *results, const struct row *row) {
    return !results->precision ||
           (row->time.high - row->time.low) / 2 <= results->precision * row->time.value;
}

static const double NEAR_FLOOR = 2;        /* times the floor */
static const double MORE_WORK = 10;        /* times the work ... */
static const double FLAT = 1.5;            /* ... in no more than this times the time */
static const double WORK_THAT_SHOWS = 1e4; /* per thread; a launch's own cost can hide less work */
static const double ABOVE_PEAK = 1.05;
static const double DISAGREEMENT = 2;

/* Whether every sample of one restart is far slower than every sample of another. */
static bool restarts_disagree(const struct row *row) {
    double least_slowest = INFINITY, greatest_fastest = 0;
    EACH(restart, row->restarts) {
        double fastest = INFINITY, slowest = 0;
        EACH(time, restart->times_us) {
            fastest = fmin(fastest, *time);
            slowest = fmax(slowest, *time);
        }
        least_slowest = fmin(least_slowest, slowest);
        greatest_fastest = fmax(greatest_fastest, fastest);
    }
    return greatest_fastest > DISAGREEMENT * least_slowest &&
           greatest_fastest - least_slowest > fmax(row->metrics[METRIC_FLOOR_US], 1);
}

/* The warnings that workers raised. A time is a median, so half of the restarts must have one. */
static unsigned observed_warnings(const struct row *row) {
    unsigned warnings = 0;
    for (enum warning warning = 0; warning < WARNING_COUNT; warning++) {
        size_t seen = LIST_COUNT(restart, row->restarts,
                                 restart->is_counted && (restart->warnings & WARNING_BIT(warning)));
        warnings |= seen && 2 * seen >= row->restart_count ? WARNING_BIT(warning) : 0;
    }
    return warnings;
}

static unsigned own_warnings(const struct results *results, const struct row *row) {
    unsigned warnings = observed_warnings(row);
    if (row->time.value < NEAR_FLOOR * row->metrics[METRIC_FLOOR_US])
        warnings |= WARNING_BIT(WARNING_TIMER_FLOOR);
    if (row->time.value * ABOVE_PEAK < row->summary.least_us)
        warnings |= WARNING_BIT(WARNING_ABOVE_PEAK);
    if (restarts_disagree(row))
        warnings |= WARNING_BIT(WARNING_RESTARTS_DISAGREE);
    if (row->node_ratio)
        warnings |= WARNING_BIT(WARNING_NODES_DISAGREE);
    if (row->is_best && !results_is_precise(results, row))
        warnings |= WARNING_BIT(WARNING_IMPRECISE);
    return warnings;
}

/* A row with its sort keys: `group`, then `hash`, then `number`. */
struct grouped_row {
    struct row *row;
    uint64_t group;
    double hash, number;
};

static int by_group_and_number(const void *a, const void *b) {
    const struct grouped_row *p = a, *q = b;
    return p->group != q->group ? (p->group > q->group) - (p->group < q->group)
           : p->hash != q->hash ? (p->hash > q->hash) - (p->hash < q->hash)
                                : (p->number > q->number) - (p->number < q->number);
}

/* Compares each case with the largest of its series that has at most a tenth of its work. */
static void warn_of_flat_times(struct results *results, enum work kind) {
    struct grouped_row *points = memory_new(results->rows.count, sizeof *points);
    size_t count = 0;
    EACH(row, results->rows)
        if (status_has_times(row->status) && row->summary.work[kind] > 0)
            points[count++] =
                (struct grouped_row){row, row->summary.series, .number = row->summary.work[kind]};
    qsort(points, count, sizeof *points, by_group_and_number);
    for (size_t large = 0, small = 0; large < count; large++) {
        struct row *row = points[large].row;
        if (points[small].group != points[large].group)
            small = large;
        while (small < large && points[small + 1].number * MORE_WORK <= points[large].number)
            small++;
        if (points[small].number * MORE_WORK <= points[large].number &&
            points[large].number >= WORK_THAT_SHOWS * row->summary.threads &&
            row->time.value < FLAT * points[small].row->time.value)
            row->warnings |= WARNING_BIT(WARNING_FLAT_TIME);
    }
    free(points);
}

static bool outputs_agree(const struct grouped_row *a, const struct grouped_row *b) {
    return a->hash == b->hash &&
           fabs(a->number - b->number) <=
               fmin(a->row->metrics[METRIC_OUTPUT_SLACK], b->row->metrics[METRIC_OUTPUT_SLACK]);
}

/* Warns of cases whose output differs from most of their problem's. If most cases agree, the middle
 * one in sorted order is among them. */
static void warn_of_other_outputs(struct results *results) {
    struct grouped_row *members = memory_new(results->rows.count, sizeof *members);
    size_t count = 0;
    EACH(row, results->rows)
        if (status_has_times(row->status) && !isnan(row->metrics[METRIC_OUTPUT_HASH]))
            members[count++] =
                (struct grouped_row){row, row->summary.problem, row->metrics[METRIC_OUTPUT_HASH],
                                     row->metrics[METRIC_OUTPUT_SUM]};
    qsort(members, count, sizeof *members, by_group_and_number);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && members[end].group == members[start].group)
            end++;
        const struct grouped_row *middle = &members[(start + end) / 2];
        size_t agreeing = 0;
        for (size_t i = start; i < end; i++)
            agreeing += outputs_agree(&members[i], middle);
        for (size_t i = start; 2 * agreeing > end - start && i < end; i++)
            if (!outputs_agree(&members[i], middle))
                members[i].row->warnings |= WARNING_BIT(WARNING_OUTPUTS_DIFFER);
    }
    free(members);
}

/* A hash that is equal for rows that differ only along `axis`. */
static uint64_t line_of(const struct results *results, const struct row *row, const char *axis) {
    uint64_t hash = row_device_set(row->summary.id);
    for (size_t i = 0; i < results->parameters.count; i++)
        if (results->parameters.items[i].axis &&
            !string_equal(results->parameters.items[i].axis, axis))
            hash = value_hash(hash, row->summary.parameters[i]);
    return hash;
}

/* A define has no effect in a variant if all its values give the same code, all else being equal.
 */
static void warn_of_same_code(struct results *results, size_t define) {
    struct grouped_row *members = memory_new(results->rows.count, sizeof *members);
    struct hash_index compared = {0}, effective = {0};
    size_t count = 0;
    EACH(row, results->rows)
        if (!isnan(row->metrics[METRIC_CODE]) && row->summary.parameters[define].kind != VALUE_NONE)
            members[count++] = (struct grouped_row){
                row, line_of(results, row, results->parameters.items[define].axis),
                .hash = row->metrics[METRIC_CODE]};
    qsort(members, count, sizeof *members, by_group_and_number);
    for (size_t i = 1; i < count; i++) {
        const struct grouped_row *a = &members[i - 1], *b = &members[i];
        if (a->group == b->group &&
            !value_equal(a->row->summary.parameters[define], b->row->summary.parameters[define]))
            hash_index_add(a->hash == b->hash ? &compared : &effective,
                           results_group(results, b->row, 0, "variant"), 0);
    }
    for (size_t i = 0; i < count; i++) {
        struct row *row = members[i].row;
        uint64_t variant = results_group(results, row, 0, "variant");
        if (status_has_times(row->status) && hash_index_has(&compared, variant) &&
            !hash_index_has(&effective, variant)) {
            row->warnings |= WARNING_BIT(WARNING_SAME_CODE);
            results->parameters.items[define].has_no_effect = true;
        }
    }
    hash_index_release(&compared);
    hash_index_release(&effective);
    free(members);
}

/* Needs the rows' times and `is_best`. */
static void derive_warnings(struct results *results) {
    EACH(row, results->rows)
        if (status_has_times(row->status))
            row->warnings |= own_warnings(results, row);
    for (enum work kind = 0; kind < WORK_COUNT; kind++)
        warn_of_flat_times(results, kind);
    for (size_t i = 0; i < results->parameters.count; i++) {
        struct parameter_column *parameter = &results->parameters.items[i];
        parameter->has_no_effect = false;
        if (parameter->is_define && parameter->axis)
            warn_of_same_code(results, i);
    }
}

void results_derive(struct results *results) {
    EACH(row, results->rows) {
        derive_times(row);
        derive_costs(results, row);
        const struct ceiling *ceiling = results_ceiling(results, row);
        row->ceiling = ceiling ? ceiling : row->ceiling;
        uint64_t hash = value_hash(row->summary.problem, results_parameter(results, row, "timer"));
        row->comparison_group = results_group(results, row, hash, "cache");
    }
    demote_worse_winners(results);
    mark_winners(results);
    warn_of_other_outputs(results); /* first, since such a row cannot be best */
    bool *is_best = find_best(results, row_competes);
    EACH(row, results->rows)
        row->is_best = is_best[row - results->rows.items];
    free(is_best);
    derive_warnings(results);
}

static bool is_own_and_timed(const struct row *row) {
    return row->summary.shard_role == SHARD_ROLE_OWN && status_has_times(row->status);
}

static bool is_own_competitor(const struct row *row) {
    return is_own_and_timed(row) && row_competes(row);
}

/* A shard takes the best of its own cases: a faster one of another shard may yet be found wrong. */
index_list results_to_sanitize(const struct results *results, enum sanitizing sanitizing) {
    index_list due = {0};
    if (sanitizing == SANITIZE_NONE)
        return due;
    bool *is_best = find_best(results, is_own_competitor);
    for (size_t i = 0; i < results->rows.count; i++) {
        const struct row *row = &results->rows.items[i];
        bool is_winner = row->is_selected && row->summary.coordinates;
        if (is_own_and_timed(row) && !row->is_sanitized &&
            (is_best[i] || is_winner || sanitizing == SANITIZE_ALL))
            LIST_ADD(NULL, due, i);
    }
    free(is_best);
    return due;
}

bool results_are_unfinished(const struct results *results, unsigned restarts,
                            enum sanitizing sanitizing) {
    bool can_win = false, has_winner = false;
    EACH(row, results->rows) {
        bool is_timed = status_has_times(row->status);
        unsigned due = row_stage(row) == STAGE_SCREENING ? 1 : restarts;
        if (row->summary.shard_role == SHARD_ROLE_OWN &&
            (row->status == STATUS_PENDING || (is_timed && row_restarts_in_stage(row) < due) ||
             row_awaits_readings(results, row)))
            return true;
        can_win |= is_timed && !isnan(row->screening_cost);
        has_winner |= is_timed && row->is_selected;
    }
    index_list unsanitized = results_to_sanitize(results, sanitizing);
    free(unsanitized.items);
    return unsanitized.count || (results->search.strategy && can_win && !has_winner);
}
