#include "render/chart/layout.h"

#include <math.h>

#include "render/document/printable.h"

static const double SMALL_CHARACTER = 6, SMALL_LINE = 15, TITLE_CHARACTER = 9, TITLE_LINE = 20;
enum { MAX_LEGEND_WIDTH = 30, MAX_IN_LEGEND = 14, MAX_LINES = 4 };

/* Drops empty series, and thins a legend that would not fit. Returns its entries' widest name. */
static double tidy_legend(struct arena *arena, struct chart *chart, size_t *entries) {
    size_t kept = 0, named = 0;
    double widest = 0;
    EACH(series, chart->series)
        if (series->points.count) {
            named += *series->name != '\0';
            chart->series.items[kept++] = *series;
        }
    chart->series.count = kept;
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
    double plot_height = layout_place(arena, chart, &layout);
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
