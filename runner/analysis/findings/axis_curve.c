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
    const struct level *p = a, *q = b;
    int order = value_order(p->value, q->value);
    return order ? order : (p->row > q->row) - (p->row < q->row);
}

level_list profile_along(const struct sheet *sheet, row_list rows, key_list axis,
                         struct margin margin) {
    group_list groups = sheet_group(sheet, rows, axis);
    level_list levels = {0};
    LIST_EXPECT(sheet->arena, levels, groups.count);
    EACH(group, groups) {
        const struct row *row = rows_fastest(*group);
        struct value value = sheet_cell(sheet, row, axis.items[0]);
        if (value.kind != VALUE_NONE && status_has_times(row->status))
            LIST_ADD(sheet->arena, levels, (struct level){value, row, least_time(*group, margin)});
    }
    qsort(levels.items, levels.count, sizeof *levels.items, by_value);
    return levels;
}

level_list profile_of_numbers(const struct sheet *sheet, row_list rows, const struct column *axis,
                              struct margin margin) {
    level_list levels = profile_along(sheet, rows, (key_list){&axis, 1, 0}, margin);
    while (levels.count && !value_is_number(levels.items[levels.count - 1].value))
        levels.count--;
    return levels;
}

bool level_exceeds(const struct level *level, double factor, const struct level *other) {
    return level->time.low > factor * other->time.high;
}
