/* The scales of a line chart, with its level lines and its lanes for cases without times. */
#include <math.h>
#include <stdlib.h>

#include "analysis/dataset/axes.h"
#include "render/chart/place.h"

static struct extent extent_of_peaks(const struct chart *chart) {
    struct extent peaks = {0};
    EACH(series, chart->series) {
        struct extent own = {0};
        EACH(point, series->points)
            extent_add(&own, point->value.value);
        extent_add(&peaks, own.is_set ? own.greatest : NAN);
    }
    return peaks;
}

/* Where x does not apply to a case, or is a word among numbers, the case is a level line. */
static void separate_levels(struct arena *arena, struct chart *chart, bool is_numeric) {
    for (size_t i = 0, count = chart->series.count; i < count; i++) {
        struct series old = chart->series.items[i];
        size_t kept = 0;
        EACH(point, old.points) {
            if (is_numeric ? value_is_number(point->x) : point->x.kind != VALUE_NONE) {
                old.points.items[kept++] = *point;
                continue;
            }
            struct text name = {0};
            text_add(&name, old.name);
            if (point->x.kind != VALUE_NONE || !*old.name)
                text_add_item(&name, ", ", point->x.kind ? point->x.word : "other cases");
            if (!status_has_times(point->status))
                text_format(&name, " (%s)", status_names[point->status]);
            struct series level = {text_finish(&name, arena), old.colour, .stroke = STROKE_LEVEL};
            LIST_ADD(arena, level.points, *point);
            LIST_ADD(arena, level.points, *point);
            LIST_ADD(arena, chart->series, level);
        }
        chart->series.items[i].points.count = kept;
    }
}

static int by_across(const void *a, const void *b) {
    double x = ((const struct point *)a)->across, y = ((const struct point *)b)->across;
    return (x > y) - (x < y);
}

static bool needs_lane(const struct series *series, const struct point *point) {
    return !status_has_times(point->status) && series->stroke != STROKE_LEVEL;
}

/* Cases without times get a lane for each status above the data, where none can pass for fast.
 * Each series that has any gets a track within the lanes. */
static void add_lanes(struct arena *arena, struct chart *chart, struct layout *layout) {
    static const double GAP = 0.04;
    double lane_of[STATUS_COUNT] = {0}, lanes = 0, tracks = 0;
    double *track_of = arena_new(arena, chart->series.count, sizeof *track_of);
    EACH(series, chart->series)
        EACH(point, series->points) {
            double *track = &track_of[series - chart->series.items];
            if (needs_lane(series, point) && !lane_of[point->status])
                lane_of[point->status] = ++lanes;
            if (needs_lane(series, point) && !*track)
                *track = ++tracks;
        }
    if (!lanes)
        return;
    const struct scale data = layout->up;
    double height = fmin(0.05 + 0.025 * tracks, fmin(0.16, 0.5 / lanes));
    EACH(series, chart->series)
        EACH(point, series->points) {
            double depth = 0.1 + 0.8 * (track_of[series - chart->series.items] - 0.5) / tracks;
            if (needs_lane(series, point))
                point->up = scale_at(&data, 1 + GAP + height * (lane_of[point->status] - depth));
        }
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        /* These ticks are read as markup, where an underscore makes a subscript. */
        const char *name = status == STATUS_COMPILE_ERROR ? "compile error" : status_names[status];
        double middle = scale_at(&data, 1 + GAP + height * (lane_of[status] - 0.5));
        if (lane_of[status])
            LIST_ADD(arena, layout->up.ticks, (struct tick){middle, name});
    }
    layout->failures_from = scale_at(&data, 1 + GAP);
    layout->up.high = scale_at(&data, 1 + GAP + height * lanes);
}

void place_lines(struct arena *arena, struct chart *chart, struct layout *layout) {
    value_list xs = values_distinct(arena, chart->categories), numbers = xs;
    while (numbers.count && !value_is_number(numbers.items[numbers.count - 1]))
        numbers.count--;
    bool is_numeric = 2 * numbers.count > xs.count;
    struct positions positions = positions_of(arena, xs, true);
    if (is_numeric)
        layout->across =
            scale_of_settings(arena, chart->x, numbers, (size_t)(PLOT_WIDTH / CHARACTER));
    else
        place_names(arena, layout, chart->x.label, xs);
    separate_levels(arena, chart, is_numeric);
    EACH(series, chart->series) {
        EACH(point, series->points)
            if (series->stroke == STROKE_LEVEL)
                point->across = scale_at(&layout->across, point != series->points.items);
            else
                point->across =
                    is_numeric ? value_real(point->x) : (double)position_of(&positions, point->x);
        if (series->points.count)
            qsort(series->points.items, series->points.count, sizeof(struct point), by_across);
        if (series->stroke == STROKE_LEVEL)
            series->points.items[0].is_fastest = series->points.items[1].is_fastest = false;
        layout->is_dense |= series->points.count > MAX_SYMBOLS;
    }
    hash_index_release(&positions.index);
    layout->is_dense |= chart->series.count > 2 * (size_t)CHART_COLOURS;
    struct extent extent = extent_of_values(chart, true);
    /* A rate that climbs to a plateau reads best on a linear scale, unless plateaus are far apart.
     */
    bool suits_log = chart->value.is_time ? extent_spans(extent_of_values(chart, false), 5)
                                          : extent_spans(extent_of_peaks(chart), 12);
    layout->up = scale_of_values(arena, chart->value, extent, suits_log, extent_spans(extent, 3));
    add_lanes(arena, chart, layout);
}
