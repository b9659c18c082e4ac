#include "render/chart/layout.h"

#include <math.h>

#include "base/hash.h"
#include "base/units.h"
#include "render/document/printable.h"

static const double SMALL_CHARACTER = 6, SMALL_LINE = 15, TITLE_CHARACTER = 9, TITLE_LINE = 20;
enum { MAX_LEGEND_WIDTH = 30, MAX_IN_LEGEND = 14, MAX_LINES = 4, MAX_SYMBOLS = 40 };

/* The values of an axis, indexed by position. Release the index after use. */
struct positions {
    value_list values;
    struct hash_index index;
};

static struct positions positions_of(struct arena *arena, value_list values, bool keeps_order) {
    struct positions positions = {0};
    value_list ordered = keeps_order ? values : values_distinct(arena, values);
    EACH(value, values) /* none goes last */
        if (value->kind == VALUE_NONE && !keeps_order)
            LIST_ADD(arena, ordered, *value);
    EACH(value, ordered)
        if (hash_index_insert(&positions.index, value_hash(1, *value)))
            LIST_ADD(arena, positions.values, *value);
    return positions;
}

static size_t position_of(struct positions *positions, struct value value) {
    return hash_index_add(&positions->index, value_hash(1, value), 0);
}

/* An interval from few restarts can be vast, and is cut off rather than flatten the rest. */
static struct extent extent_of_values(const struct chart *chart, bool with_intervals) {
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

/* Gives each name equal room across the plot. */
static void place_names(struct arena *arena, struct layout *layout, const char *label,
                        value_list names) {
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
        strings_format(arena, &chart->notes, "Grey with a cross: %s.",
                       strings_join(arena, statuses, ", "));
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
    EACH(restart, point->restarts)
        EACH(time, *restart)
            end = fmax(end, *time);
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
            EACH(restart, point->restarts)
                EACH(time, *restart)
                    extent_add(&extent, *time);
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

static void place_lines(struct arena *arena, struct chart *chart, struct layout *layout) {
    value_list xs = values_distinct(arena, chart->categories);
    value_list numbers = LIST_FILTER(arena, x, xs, value_is_number(*x));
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
        LIST_SORT(series->points, by_across);
        if (series->stroke == STROKE_LEVEL)
            series->points.items[0].is_fastest = series->points.items[1].is_fastest = false;
        layout->is_dense |= series->points.count > MAX_SYMBOLS;
    }
    hash_index_release(&positions.index);
    layout->is_dense |= chart->series.count > 2 * (size_t)CHART_COLOURS;
    struct extent extent = extent_of_values(chart, true);
    /* A rate that levels off reads best on a linear scale, unless the levels differ much. */
    bool suits_log = chart->value.is_time ? extent_spans(extent_of_values(chart, false), 5)
                                          : extent_spans(extent_of_peaks(chart), 12);
    layout->up = scale_of_values(arena, chart->value, extent, suits_log, extent_spans(extent, 3));
    add_lanes(arena, chart, layout);
}

/* Series that all have one intensity would be one line. Under a slope they stay where they are,
 * since a step to the side would change their distance from it. */
static void set_side_by_side(struct arena *arena, struct chart *chart, const struct scale *across) {
    static const double STEP = 0.025; /* of the width */
    struct extent intensities = {0};
    size_t count = 0;
    for (; count < chart->series.count && chart->series.items[count].stroke != STROKE_ROOF; count++)
        EACH(point, chart->series.items[count].points)
            extent_add(&intensities, point->across);
    if (count < 2 || count > CHART_COLOURS || extent_spans(intensities, 1.01))
        return;
    for (size_t i = count; i < chart->series.count; i++)
        if (intensities.least < chart->series.items[i].points.items[1].across)
            return;
    for (size_t i = 0; i < count; i++)
        EACH(point, chart->series.items[i].points)
            point->across *=
                scale_at(across, STEP * ((double)i - (double)(count - 1) / 2)) / across->low;
    strings_format(arena, &chart->notes, "All have %s FLOP/byte, and are set side by side.",
                   units_number(intensities.least).text);
}

/* Scales a roofline, with room around the ridges, and above the highest roof for its label. */
static void place_roofline(struct arena *arena, struct chart *chart, struct layout *layout) {
    struct extent intensities = {0}, rates = {0};
    size_t cases = 0;
    EACH(series, chart->series) {
        bool is_roof = series->stroke == STROKE_ROOF;
        for (size_t i = is_roof; i < series->points.count - is_roof; i++) {
            const struct point *point = &series->points.items[i];
            double room = is_roof ? 4 : 2;
            extent_add(&intensities, point->across / room);
            extent_add(&intensities, point->across * room);
            extent_add(&rates, point->up / (is_roof ? room : 1.3));
            extent_add(&rates, point->up * 1.3);
            cases += !is_roof;
        }
    }
    layout->across = scale_of_values(arena, chart->x, intensities, true, false);
    layout->up = scale_of_values(arena, chart->value, rates, true, false);
    layout->is_dense = cases > MAX_SYMBOLS;
    set_side_by_side(arena, chart, &layout->across);
}

/* Sets the scales and places the points. Returns the height that the plot needs. */
static double place_points(struct arena *arena, struct chart *chart, struct layout *layout) {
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

/* Drops empty series, and names fewer if the legend is too long. Returns the legend's width. */
static double tidy_legend(struct arena *arena, struct chart *chart, size_t *entries) {
    LIST_KEEP(series, chart->series, series->points.count);
    size_t named = LIST_COUNT(series, chart->series, *series->name);
    double widest = 0;
    size_t stride = named > MAX_IN_LEGEND ? (named - 1) / MAX_IN_LEGEND + 1 : 1, number = 0;
    if (stride > 1)
        strings_add_once(arena, &chart->notes,
                         arena_format(arena, "The legend names one in %zu.", stride));
    EACH(series, chart->series) {
        bool is_listed = *series->name && number++ % stride == 0;
        series->name = is_listed ? printable_within(arena, series->name, MAX_LEGEND_WIDTH) : "";
        *entries += is_listed;
        widest = fmax(widest, printable_breadth(series->name));
    }
    return widest;
}

static bool has_lines(const struct chart *chart) {
    return chart->kind == CHART_LINE || chart->kind == CHART_ROOFLINE;
}

static void note_marks(struct arena *arena, struct chart *chart, struct layout *layout) {
    EACH(series, chart->series)
        EACH(point, series->points) {
            layout->marks_fastest |= point->is_fastest;
            if (point->is_knee)
                strings_add_once(arena, &chart->notes,
                                 "A knee is the last point before time starts to grow.");
            if (chart->kind == CHART_SAMPLES)
                strings_add_once(arena, &chart->notes,
                                 "A dot is a sample, and each restart has a level of its "
                                 "own. Black: the median and its 95% interval.");
            else if (chart->kind != CHART_HEATMAP &&
                     !(chart->kind == CHART_ROOFLINE && layout->is_dense) &&
                     !isnan(point->value.low))
                strings_add_once(arena, &chart->notes, "Medians with 95% intervals.");
        }
    const struct scale *value = has_lines(chart)               ? &layout->up
                                : chart->kind == CHART_HEATMAP ? &layout->colour
                                                               : &layout->across;
    if ((chart->value.scaling == SCALING_LOG && !value->is_log) ||
        (chart->x.scaling == SCALING_LOG && !layout->across.is_log))
        strings_add_once(arena, &chart->notes,
                         "An axis is not logarithmic, since not all its values are above 0.");
}

static string_list wrap(struct arena *arena, const char *text, double width) {
    size_t characters = (size_t)width;
    return printable_lines(arena, printable_within(arena, text, MAX_LINES * characters),
                           characters);
}

struct layout layout_of(struct arena *arena, struct chart *chart) {
    struct layout layout = {.failures_from = NAN};
    double plot_height = place_points(arena, chart, &layout);
    note_marks(arena, chart, &layout);

    size_t entries = 0;
    double legend = tidy_legend(arena, chart, &entries);
    if (entries && chart->legend_title)
        legend = fmax(legend, fmin(printable_breadth(chart->legend_title), MAX_LEGEND_WIDTH) - 4);
    if (has_lines(chart) && layout.marks_fastest)
        legend = fmax(legend, sizeof "fastest" - 1);
    plot_height = fmax(plot_height, LINE * (double)(entries + 2));
    double tilted =
        layout.tilts_names ? 0.7 * CHARACTER * (double)scale_widest_tick(&layout.across) : 0;
    layout.left = (layout.up.label ? 44 : 24) + CHARACTER * (double)scale_widest_tick(&layout.up);
    layout.left = fmax(layout.left, tilted);
    layout.right = legend ? 62 + CHARACTER * legend : 28;
    if (chart->kind == CHART_HEATMAP)
        layout.right = 72 + CHARACTER * (double)scale_widest_tick(&layout.colour);
    layout.width = ceil(layout.left + PLOT_WIDTH + layout.right);

    double room = layout.width - 24;
    layout.title = wrap(arena, chart->title, room / TITLE_CHARACTER);
    layout.subtitle = wrap(arena, chart->subtitle, room / SMALL_CHARACTER);
    layout.notes = wrap(arena, strings_join(arena, chart->notes, " "), room / SMALL_CHARACTER);
    layout.top =
        22 + TITLE_LINE * (double)layout.title.count + SMALL_LINE * (double)layout.subtitle.count;
    layout.bottom = 58 + tilted + SMALL_LINE * (double)layout.notes.count;
    layout.height = ceil(layout.top + plot_height + layout.bottom);
    return layout;
}
