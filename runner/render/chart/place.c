#include "render/chart/place.h"

#include <math.h>

#include "analysis/dataset/axes.h"

struct positions positions_of(struct arena *arena, value_list values, bool keeps_order) {
    struct positions positions = {0};
    value_list ordered = keeps_order ? values : values_distinct(arena, values);
    EACH(value, values) /* none goes last */
        if (value->kind == VALUE_NONE && !keeps_order)
            LIST_ADD(arena, ordered, *value);
    EACH(value, ordered)
        if (hash_index_add(&positions.index, value_hash(1, *value), positions.values.count) ==
            positions.values.count)
            LIST_ADD(arena, positions.values, *value);
    return positions;
}

size_t position_of(struct positions *positions, struct value value) {
    return hash_index_add(&positions->index, value_hash(1, value), 0);
}

/* An interval from few restarts can be vast, and is cut off rather than flatten the rest. */
struct extent extent_of_values(const struct chart *chart, bool with_intervals) {
    struct extent values = {0};
    EACH(series, chart->series)
        EACH(point, series->points)
            extent_add(&values, point->value.value);
    struct extent all = values;
    EACH(series, chart->series)
        EACH(point, series->points)
            if (with_intervals && !isnan(point->value.low)) {
                extent_add(&all, fmax(point->value.low, values.least - fabs(values.least) / 3));
                extent_add(&all,
                           fmin(point->value.high, values.greatest + fabs(values.greatest) / 2));
            }
    return all;
}

void place_names(struct arena *arena, struct layout *layout, const char *label, value_list names) {
    layout->across = scale_of_names(arena, label, names, names.count);
    size_t fitting = (size_t)(PLOT_WIDTH / CHARACTER) / (scale_widest_tick(&layout->across) + 1);
    layout->tilts_names =
        names.count > fitting && (!fitting || !value_is_number(names.items[names.count / 2]));
    layout->across = scale_of_names(arena, label, names, layout->tilts_names ? 20 : fitting);
}

static void place_cells(struct arena *arena, struct chart *chart, struct layout *layout) {
    value_list ys = {0};
    EACH(point, chart->series.items[0].points)
        LIST_ADD(arena, ys, point->y);
    struct positions across = positions_of(arena, chart->categories, false);
    struct positions up = positions_of(arena, ys, false);
    string_list statuses = {0};
    EACH(point, chart->series.items[0].points) {
        point->across = (double)position_of(&across, point->x);
        point->up = (double)position_of(&up, point->y);
        if (!status_has_times(point->status))
            strings_add_once(arena, &statuses, status_names[point->status]);
    }
    if (statuses.count)
        LIST_ADD(
            arena, chart->notes,
            arena_format(arena, "Grey with a cross: %s.", strings_join(arena, statuses, ", ")));
    place_names(arena, layout, chart->x.label, across.values);
    layout->up = scale_of_names(arena, chart->y.label, up.values, (size_t)(PLOT_HEIGHT / LINE));
    struct extent extent = extent_of_values(chart, false);
    layout->colour = scale_of_values(arena, chart->value, extent, extent_spans(extent, 5), false);
    layout->is_dense = across.values.count > 12 || up.values.count > 16;
    hash_index_release(&across.index);
    hash_index_release(&up.index);
}

/* Where a row's marks end, and its caption can start. */
static double end_of(const struct chart *chart, const struct point *point, double limit) {
    struct estimate value = point->value;
    if (chart->kind == CHART_BREAKDOWN)
        return point->across;
    if (isnan(value.value) || chart->kind == CHART_RATIOS)
        return value.value;
    double end = fmax(0, value.high <= limit ? value.high : value.value);
    if (chart->kind == CHART_SAMPLES)
        EACH(restart, point->row->restarts)
            EACH(time, restart->times_us)
                end = restart->is_counted ? fmax(end, *time) : end;
    return end;
}

static struct scale scale_of_rows(struct arena *arena, const struct chart *chart) {
    struct extent extent = extent_of_values(chart, true);
    if (chart->kind == CHART_RATIOS) {
        extent_add(&extent, 1.1);
        extent_add(&extent, 1 / 1.1);
        return scale_of_values(arena, chart->value, extent, true, false);
    }
    bool is_bar = chart->kind == CHART_BAR || chart->kind == CHART_BREAKDOWN;
    EACH(series, chart->series)
        EACH(point, series->points) {
            extent_add(&extent, point->across);
            extent_add(&extent, is_bar ? NAN : point->row->min_us);
        }
    if (is_bar && chart->value.scaling == SCALING_LOG)
        extent.least /= 2; /* so that the shortest bar shows */
    bool suits_log = !is_bar && extent_spans(extent, 5);
    struct scale tight = scale_of_values(arena, chart->value, extent, suits_log, is_bar);
    if (extent.is_set) /* room for the captions */
        extent.greatest = scale_at(&tight, is_bar ? 1.2 : 1.05);
    return scale_of_values(arena, chart->value, extent, suits_log, is_bar);
}

/* Bars, strips of samples and ratios: a row for each x, from the top. Returns the plot's height. */
static double place_rows(struct arena *arena, struct chart *chart, struct layout *layout) {
    struct positions rows = positions_of(arena, chart->categories, chart->kind == CHART_RATIOS);
    size_t count = rows.values.count, most = 1;
    bool stacks = chart->kind == CHART_BREAKDOWN;
    size_t *sharing = arena_new(arena, count, sizeof *sharing);
    size_t *placed = arena_new(arena, count, sizeof *placed);
    EACH(series, chart->series)
        EACH(point, series->points)
            if (!stacks)
                most += ++sharing[position_of(&rows, point->x)] > most;
    double limit = extent_of_values(chart, true).greatest;
    layout->thickness = (most > 1 ? 0.8 : 0.7) / (double)most;
    EACH(series, chart->series)
        EACH(point, series->points) {
            size_t row = position_of(&rows, point->x);
            double offset = stacks ? 0 : (double)placed[row]++ - ((double)sharing[row] - 1) / 2;
            point->up = (double)row + offset * layout->thickness;
            point->across = end_of(chart, point, limit);
        }
    hash_index_release(&rows.index);
    layout->is_dense = count > CHART_MAX_BARS;
    layout->across = scale_of_rows(arena, chart);
    layout->up = scale_of_names(arena, chart->x.label, rows.values, layout->is_dense ? 0 : count);
    double padding = layout->is_dense ? 0.02 * (double)count : 0;
    layout->up.low = layout->up.high + padding;
    layout->up.high = -0.5 - padding;
    double each = (chart->kind == CHART_SAMPLES ? 22 : 14) / layout->thickness;
    return layout->is_dense ? PLOT_HEIGHT
                            : (double)count * fmax(each, fmin(160 / (double)count, 60));
}

double layout_place(struct arena *arena, struct chart *chart, struct layout *layout) {
    if (chart->kind == CHART_LINE)
        place_lines(arena, chart, layout);
    else if (chart->kind == CHART_HEATMAP)
        place_cells(arena, chart, layout);
    else if (chart->kind == CHART_ROOFLINE)
        place_roofline(arena, chart, layout);
    else
        return place_rows(arena, chart, layout);
    return PLOT_HEIGHT;
}
