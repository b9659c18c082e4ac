#include "render/chart/script.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/embedded.h"
#include "base/units.h"
#include "render/chart/layout.h"
#include "render/document/printable.h"

enum { MAX_SAMPLES_OF_A_CASE = 600, MAX_LABEL_WIDTH = 60 };

/* Double quotes would run backticks, and single quotes cannot hold a line break. So all but
 * harmless characters become octal escapes, as does a digit that follows an escape. */
void script_quote(struct text *script, const char *string) {
    text_add_char(script, '"');
    bool was_escaped = false;
    for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
        bool is_plain = *at >= 0x80 || isalpha(*at) || strchr(" .,:;=+-*/()[]{}<>_^%?", *at) ||
                        (isdigit(*at) && !was_escaped);
        text_format(script, is_plain ? "%c" : "\\%03o", *at);
        was_escaped = !is_plain;
    }
    text_add_char(script, '"');
}

static void define_text(struct text *script, const char *name, const char *value) {
    text_format(script, "%s = ", name);
    script_quote(script, value);
    text_add_char(script, '\n');
}

static void define_lines(struct text *script, const char *name, string_list lines) {
    text_format(script, "%s_lines = %zu; array %s[%zu] = [", name, lines.count, name,
                lines.count + !lines.count);
    EACH(line, lines) {
        text_add(script, line == lines.items ? "" : ", ");
        script_quote(script, *line);
    }
    text_add(script, lines.count ? "]\n" : "\"\"]\n");
}

static void define_series(struct arena *arena, struct text *script, const struct chart *chart) {
    static const char *const strokes[] = {"measured", "published", "level", "roof"};
    size_t colours = 0;
    text_format(script, "series = %zu\n", chart->series.count);
    text_add(script, "array series_name[series]; array series_colour[series]; "
                     "array series_stroke[series]; array series_points[series]\n");
    EACH(series, chart->series) {
        size_t number = (size_t)(series - chart->series.items) + 1;
        text_format(script, "series_colour[%zu] = %zu; series_stroke[%zu] = \"%s\"; ", number,
                    series->colour + 1, number, strokes[series->stroke]);
        text_format(script, "series_points[%zu] = %zu; ", number, series->points.count);
        define_text(script, arena_format(arena, "series_name[%zu]", number), series->name);
        colours = series->colour >= colours ? series->colour + 1 : colours;
    }
    text_format(script, "colours = %zu\n", colours);
    define_text(script, "legend_title",
                printable_within(arena, chart->legend_title ? chart->legend_title : "", 30));
}

static void define_figure(struct arena *arena, struct text *script, const struct chart *chart,
                          const struct layout *layout) {
    text_format(script,
                "# Redraw it in this folder with: gnuplot %s.gp\n\nset encoding utf8\n"
                "name = \"%s\"\ndata = name.\".dat\"\n",
                chart->name, chart->name);
    define_lines(script, "heading", layout->title);
    define_lines(script, "subheading", layout->subtitle);
    define_lines(script, "note", layout->notes);
    define_series(arena, script, chart);
    text_format(script, "width = %.1f; height = %.1f\n", layout->width, layout->height);
    text_format(script, "margin_left = %.1f; margin_right = %.1f; ", layout->left, layout->right);
    text_format(script, "margin_top = %.1f; margin_bottom = %.1f\n", layout->top, layout->bottom);
    text_format(script, "dense = %d; marks_fastest = %d; thickness = %.4f\n", layout->is_dense,
                layout->marks_fastest, layout->thickness);
    if (!isnan(layout->failures_from))
        text_format(script, "failures_from = %.9e\n", layout->failures_from);
    text_add_char(script, '\n');
}

/* gnuplot reads a tick's label as a printf format, so % must be doubled. */
static const char *tick_format(struct arena *arena, const char *label) {
    struct text text = {0};
    for (; *label; label++)
        text_format(&text, *label == '%' ? "%c%%" : "%c", *label);
    return text_finish(&text, arena);
}

static void set_axis(struct arena *arena, struct text *script, const char *axis,
                     const struct scale *scale) {
    text_format(script, "%s_low = %.9e; %s_high = %.9e; %s_is_log = %d\n", axis, scale->low, axis,
                scale->high, axis, scale->is_log);
    text_format(script, "set %srange [%s_low:%s_high]\n", axis, axis, axis);
    text_format(script, "if (%s_is_log) { set logscale %s }\n", axis, axis);
    define_text(script, arena_format(arena, "%s_label", axis),
                printable_within(arena, scale->label ? scale->label : "", MAX_LABEL_WIDTH));
    if (!scale->ticks.count) {
        text_format(script, "unset %stics\n", axis);
        return;
    }
    text_format(script, "set %stics %s (", axis, scale->is_numeric ? "enhanced" : "noenhanced");
    EACH(tick, scale->ticks) {
        text_add(script, tick == scale->ticks.items ? "" : ", ");
        script_quote(script, tick_format(arena, tick->label));
        text_format(script, " %.9e", tick->at);
    }
    text_add(script, ")\n");
}

/* A cell of a heatmap has room for the number alone, in the unit of the colour scale. */
static const char *caption_of(struct arena *arena, const struct chart *chart,
                              const struct layout *layout, const struct point *point) {
    double value = point->value.value;
    if (isnan(value))
        return status_has_times(point->status) ? "unknown" : status_names[point->status];
    if (chart->kind == CHART_HEATMAP)
        value /= layout->colour.unit;
    else if (chart->value.is_time)
        return chart_time(arena, value);
    return arena_string(arena, units_amount(value).text);
}

static void add_point(struct arena *arena, struct text *data, const struct chart *chart,
                      const struct layout *layout, const struct point *point) {
    bool is_on_line = chart->kind == CHART_LINE && (status_has_times(point->status) || !point->up);
    double numbers[] = {point->across,      is_on_line ? point->value.value : point->up,
                        point->value.value, point->value.low,
                        point->value.high,  point->is_fastest};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        text_format(data, isnan(numbers[i]) ? "NaN\t" : "%.9g\t", numbers[i]);
    text_format(data, "%s\t%s\t%s\t%d\n", status_names[point->status],
                caption_of(arena, chart, layout, point),
                point->case_name                ? point->case_name
                : chart->kind == CHART_ROOFLINE ? "ceiling"
                                                : "published",
                point->is_knee);
}

static void add_samples(struct text *data, const struct layout *layout, const struct point *point) {
    size_t count = 0, level = 0;
    EACH(restart, point->restarts)
        count += restart->count;
    size_t stride = count / MAX_SAMPLES_OF_A_CASE + 1;
    EACH(restart, point->restarts) {
        double offset = ((double)level++ + 0.5) / (double)point->restarts.count - 0.5;
        for (size_t i = 0; i < restart->count; i += stride)
            text_format(data, "%.9g\t%.4f\n", restart->items[i],
                        point->up + 0.9 * offset * layout->thickness);
    }
}

static void compose_data(struct arena *arena, struct text *data, const struct chart *chart,
                         const struct layout *layout) {
    text_add(data, "# A block for each series. Times are in microseconds.\n"
                   "# x\ty\tvalue\tlow\thigh\tfastest\tstatus\tcaption\tcase\tknee\n");
    EACH(series, chart->series) {
        text_format(data, "# series %zu: %s\n", (size_t)(series - chart->series.items) + 1,
                    series->name);
        EACH(point, series->points)
            add_point(arena, data, chart, layout, point);
        text_add(data, "\n\n");
    }
    if (chart->kind != CHART_SAMPLES)
        return;
    EACH(series, chart->series) {
        text_add(data, "# samples of the next series: time, y\nNaN\tNaN\n");
        EACH(point, series->points)
            add_samples(data, layout, point);
        text_add(data, "\n\n");
    }
}

void script_compose(struct arena *arena, struct chart *chart, struct text *script,
                    struct text *data) {
    struct layout layout = layout_of(arena, chart);
    define_figure(arena, script, chart, &layout);
    text_format(script, "%s\n", embedded_text("plots/page.gp"));
    set_axis(arena, script, "x", &layout.across);
    set_axis(arena, script, "y", &layout.up);
    if (chart->kind == CHART_HEATMAP)
        set_axis(arena, script, "cb", &layout.colour);
    if (layout.tilts_names)
        text_add(script, "set xtics rotate by 45 right\n");
    text_format(script, "\n%s\n", embedded_text("plots/labels.gp"));
    const char *template = arena_format(arena, "plots/%s.gp", chart_kind_names[chart->kind]);
    text_add(script, chart->template ? chart->template : embedded_text(template));
    compose_data(arena, data, chart, &layout);
}
