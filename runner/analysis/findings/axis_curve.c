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
    qsort(curve.items, curve.count, sizeof *curve.items, by_value);
    return curve;
}

axis_curve axis_curve_of_numbers(const struct dataset *data, row_list rows,
                                 const struct column *axis, struct margin margin) {
    axis_curve curve = axis_curve_of(data, rows, (key_list){&axis, 1, 0}, margin);
    while (curve.count && !value_is_number(curve.items[curve.count - 1].value))
        curve.count--;
    return curve;
}

bool point_exceeds(const struct curve_point *point, double factor,
                   const struct curve_point *other) {
    return point->time.low > factor * other->time.high;
}
