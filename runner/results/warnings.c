#include "results/warnings.h"

#include <math.h>
#include <stdlib.h>

static const double NEAR_FLOOR = 2;        /* times the floor */
static const double MORE_WORK = 10;        /* times the work ... */
static const double FLAT = 1.5;            /* ... in no more than this times the time */
static const double WORK_THAT_SHOWS = 1e4; /* for each thread; less can hide behind a launch */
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

/* What workers saw for themselves. A time is a median, so half of the restarts must have seen it.
 */
static unsigned observed_warnings(const struct row *row) {
    unsigned warnings = 0;
    for (enum warning warning = 0; warning < WARNING_COUNT; warning++) {
        size_t seen = 0;
        EACH(restart, row->restarts)
            seen += restart->is_counted && (restart->warnings & WARNING_BIT(warning));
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

struct work_point {
    struct row *row;
    double work;
};

static int by_series_and_work(const void *a, const void *b) {
    const struct work_point *p = a, *q = b;
    uint64_t x = p->row->summary.series, y = q->row->summary.series;
    return x != y ? (x > y) - (x < y) : (p->work > q->work) - (p->work < q->work);
}

/* Sets each case beside the one with the most work that is still ten times less. */
static void warn_of_flat_times(struct results *results, enum work kind) {
    struct work_point *points = memory_new(results->rows.count, sizeof *points);
    size_t count = 0;
    EACH(row, results->rows)
        if (status_has_times(row->status) && row->summary.work[kind] > 0)
            points[count++] = (struct work_point){row, row->summary.work[kind]};
    qsort(points, count, sizeof *points, by_series_and_work);
    for (size_t large = 0, small = 0; large < count; large++) {
        struct row *row = points[large].row;
        if (points[small].row->summary.series != row->summary.series)
            small = large;
        while (small < large && points[small + 1].work * MORE_WORK <= points[large].work)
            small++;
        if (points[small].work * MORE_WORK <= points[large].work &&
            points[large].work >= WORK_THAT_SHOWS * row->summary.threads &&
            row->time.value < FLAT * points[small].row->time.value)
            row->warnings |= WARNING_BIT(WARNING_FLAT_TIME);
    }
    free(points);
}

/* Rows in groups, each in the order of a number. */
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

static size_t group_end(const struct grouped_row *members, size_t start, size_t count) {
    size_t end = start;
    while (end < count && members[end].group == members[start].group)
        end++;
    return end;
}

static bool outputs_agree(const struct grouped_row *a, const struct grouped_row *b) {
    return a->hash == b->hash &&
           fabs(a->number - b->number) <=
               fmin(a->row->metrics[METRIC_OUTPUT_SLACK], b->row->metrics[METRIC_OUTPUT_SLACK]);
}

/* If most cases of a problem agree, the middle one is among them. */
void warnings_compare_outputs(struct results *results) {
    struct grouped_row *members = memory_new(results->rows.count, sizeof *members);
    size_t count = 0;
    EACH(row, results->rows)
        if (status_has_times(row->status) && !isnan(row->metrics[METRIC_OUTPUT_HASH]))
            members[count++] =
                (struct grouped_row){row, row->summary.problem, row->metrics[METRIC_OUTPUT_HASH],
                                     row->metrics[METRIC_OUTPUT_SUM]};
    qsort(members, count, sizeof *members, by_group_and_number);
    for (size_t start = 0, end; start < count; start = end) {
        end = group_end(members, start, count);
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

/* Equal for rows that differ only along the axis of one setting. */
static uint64_t line_of(const struct results *results, const struct row *row, const char *axis) {
    uint64_t hash = row_device_set(row->summary.id);
    for (size_t i = 0; i < results->parameters.count; i++)
        if (results->parameters.items[i].axis &&
            !string_equal(results->parameters.items[i].axis, axis))
            hash = value_hash(hash, row->summary.parameters[i]);
    return hash;
}

/* A define does nothing in a variant if no two of its values give other code, all else being equal.
 */
static void warn_of_same_code(struct results *results, size_t define) {
    struct grouped_row *members = memory_new(results->rows.count, sizeof *members);
    struct hash_index compared = {0}, effective = {0};
    size_t count = 0, unused;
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
        if (status_has_times(row->status) && hash_index_find(&compared, variant, &unused) &&
            !hash_index_find(&effective, variant, &unused)) {
            row->warnings |= WARNING_BIT(WARNING_SAME_CODE);
            results->parameters.items[define].has_no_effect = true;
        }
    }
    hash_index_release(&compared);
    hash_index_release(&effective);
    free(members);
}

void warnings_derive(struct results *results) {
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
