#include "analysis/findings/axis_curve.h"

#include <math.h>
#include <stdlib.h>

struct margin rows_margin(row_list rows) {
    struct estimate *times = memory_new(rows.count, sizeof *times);
    size_t count = 0;
    EACH(row, rows)
        if (status_has_times((*row)->status))
            times[count++] = (*row)->time;
    struct margin margin = stats_margin(times, count);
    free(times);
    return margin;
}

/* The least of some times lies between the least of their low ends and the least of their high. */
static struct estimate least_time(row_list rows, struct margin margin) {
    struct estimate least = {NAN, NAN, NAN};
    EACH(row, rows) {
        struct estimate time = stats_widen((*row)->time, margin);
        least = (struct estimate){fmin(least.value, time.value), fmin(least.low, time.low),
                                  fmin(least.high, time.high)};
    }
    return least;
}

static int by_value(const void *a, const void *b) {
    const struct curve_point *p = a, *q = b;
    int order = value_order(p->value, q->value);
    return order ? order : (p->row > q->row) - (p->row < q->row);
}

axis_curve axis_curve_of(const struct dataset *data, row_list rows, key_list axis,
                         struct margin margin) {
    group_list groups = dataset_group(data, rows, axis);
    axis_curve curve = {0};
    LIST_EXPECT(data->arena, curve, groups.count);
    EACH(group, groups) {
        const struct row *row = rows_fastest(*group);
        struct value value = dataset_cell(data, row, axis.items[0]);
        if (value.kind != VALUE_NONE && status_has_times(row->status))
            LIST_ADD(data->arena, curve,
                     (struct curve_point){value, row, least_time(*group, margin)});
    }
    LIST_SORT(curve, by_value);
    return curve;
}

axis_curve axis_curve_of_numbers(const struct dataset *data, row_list rows,
                                 const struct column *axis, struct margin margin) {
    axis_curve curve = axis_curve_of(data, rows, (key_list){&axis, 1, 0}, margin);
    LIST_KEEP(point, curve, value_is_number(point->value));
    return curve;
}

bool point_exceeds(const struct curve_point *point, double factor,
                   const struct curve_point *other) {
    return point->time.low > factor * other->time.high;
}

static const double FLAT = 1.1;         /* a time within this factor of the least has not grown */
static const double LOOSELY_FLAT = 1.3; /* and its interval may reach this far */
static const double GROWTH = 1.5;       /* the last time, divided by any flat one */
static const double SHORTEST_SPAN = 2;  /* over a smaller factor, any slope looks flat */

/* Moves the knee along while the times are shown to be close. Returns the bounds of those times. */
static struct estimate follow_flat(struct knee *knee) {
    struct estimate band = {NAN, NAN, NAN}; /* `value` is the least time */
    knee->earliest = knee->curve.items;
    EACH(point, knee->curve) {
        struct estimate time = point->time,
                        wider = {fmin(band.value, time.value), fmin(band.low, time.low),
                                 fmax(band.high, time.high)};
        double spread = wider.high / wider.low;
        if (!(spread <= LOOSELY_FLAT) || time.value > FLAT * wider.value)
            break;
        band = wider;
        knee->at = point;
        knee->spread = spread;
        knee->earliest = spread <= FLAT ? point : knee->earliest;
    }
    return band;
}

struct knee knee_find(const struct dataset *data, row_list rows, const struct column *axis) {
    struct knee knee = {.curve = axis_curve_of_numbers(data, rows, axis, rows_margin(rows))};
    struct knee none = knee;
    struct estimate band = follow_flat(&knee);
    if (!knee.at)
        return none;
    const struct curve_point *first = knee.curve.items, *last = first + knee.curve.count - 1;
    if (knee.at - first + 2 < KNEE_MIN_POINTS ||
        value_real(knee.at->value) < SHORTEST_SPAN * value_real(first->value) ||
        !(last->time.low >= GROWTH * band.high))
        return none;
    for (knee.risen = last; knee.risen[-1].time.low > FLAT * band.high;)
        knee.risen--;
    return knee;
}
