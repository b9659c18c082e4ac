#include "render/chart/plot_area.h"

#include <math.h>

#include "base/hash.h"
#include "base/units.h"

enum { MAX_SYMBOLS = 40, MAX_NAME_WIDTH = 80, MAX_TILTED_WIDTH = 40 };

static size_t characters_across(const struct plot_area *area) {
    return (size_t)(area->width / CHARACTER);
}

static double ticks_across(const struct plot_area *area) {
    return area->width / CHARACTER / NUMBER_WIDTH;
}

static double ticks_up(const struct plot_area *area) {
    return area->height / LINE / 1.5;
}

/* Beside a plot of a fixed width, names may take about half of the room. */
static size_t name_width(const struct plot_area *area) {
    return area->is_width_fixed ? (size_t)fmax(area->width / CHARACTER / 2, 16) : MAX_NAME_WIDTH;
}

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
                extent_add(&all, fmin(point->value.high,
                                      values.greatest + fabs(values.greatest) *
                                                            (chart->kind == CHART_BAR ? 1 : 0.5)));
            }
    return all;
}

/* Gives each name equal room across the plot. */
static void place_names(struct arena *arena, struct plot_area *area, const char *label,
                        value_list names, bool names_all) {
    area->across = scale_of_names(arena, label, names, names.count, MAX_TILTED_WIDTH);
    size_t fitting = characters_across(area) / (scale_widest_tick(&area->across) + 1);
    area->tilts_names = names.count > fitting &&
                        (!fitting || names_all || !value_is_number(names.items[names.count / 2]));
    size_t most = names_all           ? names.count
                  : area->tilts_names ? (size_t)(area->width / 24)
                                      : fitting;
    area->across = scale_of_names(arena, label, names, most, MAX_TILTED_WIDTH);
}

static void place_cells(struct arena *arena, struct chart *chart, struct plot_area *area) {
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
    place_names(arena, area, chart->x.label, across.values, false);
    area->up = scale_of_names(arena, chart->y.label, up.values, (size_t)(area->height / LINE),
                              name_width(area));
    struct extent extent = extent_of_values(chart, false);
    area->colour = scale_of_values(arena, chart->value, extent, extent_spans(extent, 5), false,
                                   ticks_up(area));
    area->is_dense = (double)across.values.count > area->width / 40 ||
                     (double)up.values.count > area->height / 18;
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

/* `caption_share` is the part of the scale that is added for the captions. */
static struct scale scale_of_bars(struct arena *arena, const struct chart *chart,
                                  double caption_share, double room) {
    struct extent extent = extent_of_values(chart, true);
    if (chart->kind == CHART_RATIOS) {
        extent_add(&extent, 1.1);
        extent_add(&extent, 1 / 1.1);
        return scale_of_values(arena, chart->value, extent, true, false, room);
    }
    extent_add(&extent, chart->marks_one ? 1 : NAN);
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
    struct scale tight = scale_of_values(arena, chart->value, extent, suits_log, is_bar, room);
    if (extent.is_set)
        extent.greatest = scale_at(&tight, 1 + (is_bar ? caption_share : 0.05));
    return scale_of_values(arena, chart->value, extent, suits_log, is_bar, room);
}

/* A row for each x, from the top. */
static void scale_rows(struct arena *arena, struct chart *chart, value_list names,
                       struct plot_area *area) {
    double count = (double)names.count;
    bool names_fastest =
        LIST_ANY(series, chart->series, LIST_ANY(point, series->points, point->is_fastest));
    double caption = CHARACTER * (names_fastest ? 12 : 6);
    double width = area->is_width_fixed ? 0.75 * area->width : area->width;
    area->is_dense = chart->kind == CHART_RATIOS && names.count > CHART_MAX_BARS;
    area->across = scale_of_bars(arena, chart, fmin(caption / fmax(width - caption, 1), 1),
                                 ticks_across(area) * width / area->width);
    area->up = scale_of_names(arena, chart->x.label, names, area->is_dense ? 0 : names.count,
                              name_width(area));
    double padding = area->is_dense ? 0.02 * count : 0;
    area->up.low = area->up.high + padding;
    area->up.high = -0.5 - padding;
    double each = (chart->kind == CHART_SAMPLES ? 22 : 14) / area->thickness;
    if (area->is_height_fixed)
        area->is_dense = area->height * area->thickness / count < TIGHT_LINE;
    else if (!area->is_dense)
        area->height = count * fmax(each, fmin(160 / count, 60));
}

/* Turns the rows into columns. A bar's number lies flat, stands upright, or has no room. */
static void scale_columns(struct arena *arena, struct chart *chart, value_list names,
                          struct plot_area *area) {
    static const double FLAT_CAPTION = 4.5 * CHARACTER;
    double bars = (double)names.count / area->thickness;
    if (!area->is_width_fixed)
        area->width = fmax(area->width, fmax(TIGHT_LINE * bars, 20 * (double)names.count));
    area->turns_captions = area->width / bars < FLAT_CAPTION;
    area->is_dense = area->width / bars < TIGHT_LINE;
    double caption = area->is_dense ? 0 : area->turns_captions ? FLAT_CAPTION : LINE;
    area->up = scale_of_bars(arena, chart, fmin(caption / fmax(area->height - caption, 1), 1),
                             ticks_up(area));
    place_names(arena, area, chart->x.label, names, true);
    EACH(series, chart->series)
        EACH(point, series->points) {
            double end = point->across;
            point->across = point->up;
            point->up = end;
        }
}

/* Places bars, strips of samples and ratios. */
static void place_bars(struct arena *arena, struct chart *chart, struct plot_area *area) {
    struct positions rows = positions_of(arena, chart->categories, chart->kind == CHART_RATIOS);
    size_t count = rows.values.count, most = 1;
    bool stacks = chart->kind == CHART_BREAKDOWN;
    size_t *sharing = arena_new(arena, count, sizeof *sharing);
    size_t *filled = arena_new(arena, count, sizeof *filled);
    EACH(series, chart->series)
        EACH(point, series->points)
            if (!stacks)
                most += ++sharing[position_of(&rows, point->x)] > most;
    double limit = extent_of_values(chart, true).greatest;
    area->thickness = (most > 1 ? 0.8 : 0.7) / (double)most;
    EACH(series, chart->series)
        EACH(point, series->points) {
            size_t row = position_of(&rows, point->x);
            double offset = stacks ? 0 : (double)filled[row]++ - ((double)sharing[row] - 1) / 2;
            point->up = (double)row + offset * area->thickness;
            point->across = end_of(chart, point, limit);
        }
    hash_index_release(&rows.index);
    (chart->is_upright ? scale_columns : scale_rows)(arena, chart, rows.values, area);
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
static void add_lanes(struct arena *arena, struct chart *chart, struct plot_area *area) {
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
    const struct scale data = area->up;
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
            LIST_ADD(arena, area->up.ticks, (struct tick){middle, name});
    }
    area->failures_from = scale_at(&data, 1 + GAP);
    area->up.high = scale_at(&data, 1 + GAP + height * lanes);
}

static void place_lines(struct arena *arena, struct chart *chart, struct plot_area *area) {
    value_list xs = values_distinct(arena, chart->categories);
    value_list numbers = LIST_FILTER(arena, x, xs, value_is_number(*x));
    bool is_numeric = 2 * numbers.count > xs.count;
    struct positions positions = positions_of(arena, xs, true);
    if (is_numeric)
        area->across = scale_of_settings(arena, chart->x, numbers, characters_across(area));
    else
        place_names(arena, area, chart->x.label, xs, false);
    separate_levels(arena, chart, is_numeric);
    EACH(series, chart->series) {
        EACH(point, series->points)
            if (series->stroke == STROKE_LEVEL)
                point->across = scale_at(&area->across, point != series->points.items);
            else
                point->across =
                    is_numeric ? value_real(point->x) : (double)position_of(&positions, point->x);
        LIST_SORT(series->points, by_across);
        if (series->stroke == STROKE_LEVEL)
            series->points.items[0].is_fastest = series->points.items[1].is_fastest = false;
        area->is_dense |= series->points.count > MAX_SYMBOLS;
    }
    hash_index_release(&positions.index);
    area->is_dense |= chart->series.count > 2 * (size_t)CHART_COLOURS;
    struct extent extent = extent_of_values(chart, true);
    extent_add(&extent, chart->marks_one ? 1 : NAN);
    /* A rate that levels off reads best on a linear scale, unless the levels differ much. */
    bool suits_log = chart->value.is_time ? extent_spans(extent_of_values(chart, false), 5)
                                          : extent_spans(extent_of_peaks(chart), 12);
    area->up = scale_of_values(arena, chart->value, extent, suits_log, extent_spans(extent, 3),
                               ticks_up(area));
    add_lanes(arena, chart, area);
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
static void place_roofline(struct arena *arena, struct chart *chart, struct plot_area *area) {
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
    area->across = scale_of_values(arena, chart->x, intensities, true, false, ticks_across(area));
    area->up = scale_of_values(arena, chart->value, rates, true, false, ticks_up(area));
    area->is_dense = cases > MAX_SYMBOLS;
    set_side_by_side(arena, chart, &area->across);
}

static void note_outliers(struct arena *arena, struct chart *chart) {
    size_t count = 0;
    struct dimension x = chart->x, value = chart->value;
    EACH(series, chart->series)
        count += LIST_COUNT(point, series->points,
                            series->stroke != STROKE_ROOF &&
                                ((value.has_low && point->value.value < value.low) ||
                                 (value.has_high && point->value.value > value.high) ||
                                 (x.has_low && value_real(point->x) < x.low) ||
                                 (x.has_high && value_real(point->x) > x.high)));
    if (count)
        LIST_ADD(arena, chart->omissions, "Some values lie beyond the axes.");
}

void plot_area_fill(struct arena *arena, struct chart *chart, struct plot_area *area) {
    area->failures_from = NAN;
    note_outliers(arena, chart);
    if (chart->kind == CHART_LINE)
        place_lines(arena, chart, area);
    else if (chart->kind == CHART_HEATMAP)
        place_cells(arena, chart, area);
    else if (chart->kind == CHART_ROOFLINE)
        place_roofline(arena, chart, area);
    else
        place_bars(arena, chart, area);
    LIST_KEEP(series, chart->series, series->points.count);
}

const struct scale *plot_area_value_scale(const struct chart *chart, const struct plot_area *area) {
    if (chart->kind == CHART_HEATMAP)
        return &area->colour;
    bool is_up = chart->kind == CHART_LINE || chart->kind == CHART_ROOFLINE || chart->is_upright;
    return is_up ? &area->up : &area->across;
}

const char *plot_area_caption(struct arena *arena, const struct chart *chart,
                              const struct plot_area *area, const struct point *point) {
    double value = point->value.value;
    if (isnan(value))
        return status_has_times(point->status) ? "unknown" : status_names[point->status];
    /* A cell or an upright bar has room for the number alone, in the unit of its scale. */
    if (chart->kind == CHART_HEATMAP || chart->is_upright)
        value /= plot_area_value_scale(chart, area)->unit;
    else if (chart->value.is_time)
        return chart_time(arena, value);
    return arena_string(arena, units_amount(value).text);
}
