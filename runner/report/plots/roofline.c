#include "report/plots/roofline.h"

#include <math.h>

#include "analysis/ceilings.h"
#include "analysis/dataset/describe.h"
#include "render/chart/scale.h"
#include "report/plots/series.h"

enum { MAX_ROOFS = 4 };
static const double FAR = 1e6; /* from a ridge to the ends of its roof */

static double intensity_of(const struct row *row) {
    return row->summary.work[WORK_FLOPS] / row->summary.work[WORK_BYTES];
}

/* NaN unless both ceilings are known. */
static double ridge_of(const struct row *row) {
    return row->ceiling->gflop_per_s / row->ceiling->gb_per_s;
}

static bool can_be_placed(const struct row *row) {
    return status_has_times(row->status) && isfinite(log(intensity_of(row)));
}

bool roofline_is_useful(const struct dataset *data, row_list rows) {
    static const double APART = 1.25, FAR_DOWN = 8;
    struct extent intensities = {0}, ridges = {0};
    rows = rows_filter(data->arena, rows, can_be_placed);
    EACH(row, rows) {
        extent_add(&intensities, intensity_of(*row));
        extent_add(&ridges, ridge_of(*row));
    }
    return ridges.is_set &&
           (extent_spans(intensities, APART) || FAR_DOWN * intensities.least > ridges.least);
}

/* Of cases that would cover each other, only the fastest is drawn. */
static void add_cases(struct arena *arena, row_list rows, const struct row *winner,
                      struct series *series) {
    static const double GRAIN = 0.005;
    struct hash_index taken = {0};
    rows = rows_by_time(arena, rows);
    EACH(each, rows) {
        const struct row *row = *each;
        struct point point = point_of_row(arena, row, value_number(intensity_of(row)),
                                          row_rate(row, COLUMN_GFLOP_PER_S, row->time));
        point.across = intensity_of(row);
        point.up = point.value.value;
        point.is_fastest = row == winner;
        uint64_t place = hash_number(hash_number(0, (uint64_t)llround(log(point.across) / GRAIN)),
                                     (uint64_t)llround(log(point.up) / GRAIN));
        if (hash_index_insert(&taken, place) || point.is_fastest)
            LIST_ADD(arena, series->points, point);
    }
    hash_index_release(&taken);
}

static void add_roof(struct arena *arena, const struct roof *roof, size_t position,
                     struct chart *chart) {
    double ridge = ridge_of(roof->row), top = roof->row->ceiling->gflop_per_s;
    struct series series = {arena_format(arena, "ceiling%s%s", *roof->name ? ": " : "", roof->name),
                            position, .stroke = STROKE_ROOF};
    double xs[] = {ridge / FAR, ridge, ridge * FAR}, ys[] = {top / FAR, top, top};
    for (size_t i = 0; i < COUNT_OF(xs); i++)
        LIST_ADD(arena, series.points,
                 (struct point){value_number(xs[i]), .value = {ys[i], NAN, NAN}, .across = xs[i],
                                .up = ys[i]});
    LIST_ADD(arena, chart->series, series);
}

/* If there are many ceilings, draws a few, from the highest to the lowest. */
static void add_roofs(const struct dataset *data, row_list rows, struct chart *chart) {
    struct arena *arena = data->arena;
    roof_list roofs = ceilings_of(data, rows);
    LIST_KEEP(roof, roofs, ridge_of(roof->row) > 0);
    size_t count = roofs.count < MAX_ROOFS ? roofs.count : MAX_ROOFS;
    for (size_t i = 0; i < count; i++)
        add_roof(arena, &roofs.items[i ? i * (roofs.count - 1) / (count - 1) : 0], i, chart);
    if (count < roofs.count)
        strings_format(arena, &chart->notes, "%zu of the %zu ceilings.", count, roofs.count);
    if (!count)
        LIST_ADD(arena, chart->notes, "The ceilings were not measured.");
}

/* The one fastest case, if all have the same problem. */
static const struct row *winner_of(struct arena *arena, row_list rows) {
    return rows.count > 1 && rows_group(arena, rows, row_problem).count == 1 ? rows_fastest(rows)
                                                                             : NULL;
}

void roofline_fill(const struct dataset *data, row_list all, key_list by, struct chart *chart) {
    struct arena *arena = data->arena;
    row_list rows = rows_filter(arena, all, can_be_placed);
    if (!rows.count)
        return;
    key_list axes = by.count ? (key_list){0} : axes_varying(data, rows);
    EACH(axis, axes)
        if (series_try_axis(data, rows, &by, *axis))
            break;
    group_list groups = series_begin(data, rows, by, chart);
    const struct row *winner = winner_of(arena, rows);
    for (size_t i = 0; i < groups.count; i++)
        add_cases(arena, groups.items[i], winner, &chart->series.items[i]);
    add_roofs(data, rows, chart);
    if (LIST_ANY(row, rows, column_value(COLUMN_MEMORY_SHARE, *row, (*row)->time.high) > 1))
        LIST_ADD(arena, chart->notes, "A cache can lift a case above the slope.");
    if (rows.count < all.count)
        strings_format(arena, &chart->omissions, "Not drawn: %s without times, bytes or flops.",
                       describe_count(arena, all.count - rows.count, "case"));
}
