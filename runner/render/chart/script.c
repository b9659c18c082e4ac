#include "render/chart/script.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/embedded.h"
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
    text_format(script, "series = %zu\n", chart->series.count);
    text_add(script, "array series_name[series]; array series_colour[series]; "
                     "array series_stroke[series]; array series_points[series]\n");
    EACH(series, chart->series) {
        size_t number = (size_t)(series - chart->series.items) + 1;
        text_format(script, "series_colour[%zu] = %zu; series_stroke[%zu] = \"%s\"; ", number,
                    series->colour + 1, number, stroke_names[series->stroke]);
        text_format(script, "series_points[%zu] = %zu; ", number, series->points.count);
        define_text(script, arena_format(arena, "series_name[%zu]", number),
                    printable(arena, series->name));
    }
}

static void define_legend(struct arena *arena, struct text *script, const struct layout *layout) {
    size_t count = layout->legend.entries.count;
    text_format(script, "legend_left = %.1f; legend_top = %.1f; entries = %zu\n",
                layout->legend_left, layout->legend_top, count);
    text_add(script, "array entry_name[entries + 1]; array entry_sample[entries + 1]; "
                     "array entry_colour[entries + 1]\n"
                     "array entry_x[entries + 1]; array entry_y[entries + 1]\n");
    for (size_t i = 1; i <= count; i++) {
        const struct legend_entry *entry = &layout->legend.entries.items[i - 1];
        text_format(script, "entry_x[%zu] = %.1f; entry_y[%zu] = %.1f; ", i, entry->x, i, entry->y);
        text_format(script, "entry_colour[%zu] = %zu; entry_sample[%zu] = \"%s\"; ", i,
                    entry->colour + 1, i, entry->sample);
        define_text(script, arena_format(arena, "entry_name[%zu]", i), entry->name);
    }
}

static void define_figure(struct arena *arena, struct text *script, const struct chart *chart,
                          const struct layout *layout) {
    const struct style *style = &chart->style;
    text_format(script,
                "# Redraw it in this folder with: gnuplot %s.gp\n\nset encoding utf8\n"
                "name = \"%s\"\ndata = name.\".dat\"\n",
                chart->name, chart->name);
    define_lines(script, "heading", layout->title);
    define_lines(script, "subheading", layout->subtitle);
    define_lines(script, "note", layout->notes);
    define_legend(arena, script, layout);
    define_text(script, "face", style->font ? style->font : "Helvetica");
    size_t colours = 0;
    EACH(panel, layout->panels)
        EACH(series, panel->chart->series)
            colours = series->colour >= colours ? series->colour + 1 : colours;
    text_format(script, "width = %.2f; height = %.2f; zoom = %.5f\n", layout->width, layout->height,
                layout->zoom);
    text_format(script, "is_sized = %d; one_size = %d; mono = %d; colours = %zu; has_key = %d\n\n",
                style->width_in || style->height_in || style->size_pt, style->size_pt > 0,
                style->is_mono, colours, chart->template != NULL);
}

static void define_margins(struct text *script, const char *name, struct margins margins) {
    text_format(script, "%s_left = %.1f; %s_right = %.1f; %s_top = %.1f; %s_bottom = %.1f\n", name,
                margins.left, name, margins.right, name, margins.top, name, margins.bottom);
}

/* gnuplot reads a tick's label as a printf format, so % must be doubled. */
static const char *tick_format(struct arena *arena, const char *label) {
    struct text text = {0};
    for (; *label; label++)
        text_format(&text, *label == '%' ? "%c%%" : "%c", *label);
    return text_finish(&text, arena);
}

static void define_axis(struct arena *arena, struct text *script, const char *axis,
                        const struct scale *scale) {
    text_format(script, "%s_low = %.9e; %s_high = %.9e; %s_is_log = %d\n", axis, scale->low, axis,
                scale->high, axis, scale->is_log);
    define_text(script, arena_format(arena, "%s_label", axis),
                printable_within(arena, scale->label ? scale->label : "", MAX_LABEL_WIDTH));
}

static void set_axis(struct arena *arena, struct text *script, const char *axis,
                     const struct scale *scale) {
    text_format(script, "set %srange [%s_low:%s_high]\n", axis, axis, axis);
    text_format(script, "if (%s_is_log) { set logscale %s }\n", axis, axis);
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

static void add_point(struct arena *arena, struct text *data, const struct chart *chart,
                      const struct plot_area *area, const struct point *point) {
    bool is_on_line = chart->kind == CHART_LINE && (status_has_times(point->status) || !point->up);
    double numbers[] = {point->across,      is_on_line ? point->value.value : point->up,
                        point->value.value, point->value.low,
                        point->value.high,  point->is_fastest};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        text_format(data, isnan(numbers[i]) ? "NaN\t" : "%.9g\t", numbers[i]);
    text_format(data, "%s\t%s\t%s\t%d\n", status_names[point->status],
                plot_area_caption(arena, chart, area, point),
                point->case_name                ? point->case_name
                : chart->kind == CHART_ROOFLINE ? "ceiling"
                                                : "published",
                (int)point->mark);
}

static void add_samples(struct text *data, const struct plot_area *area,
                        const struct point *point) {
    size_t count = 0, level = 0;
    EACH(restart, point->restarts)
        count += restart->count;
    size_t stride = count / MAX_SAMPLES_OF_A_CASE + 1;
    EACH(restart, point->restarts) {
        double offset = ((double)level++ + 0.5) / (double)point->restarts.count - 0.5;
        for (size_t i = 0; i < restart->count; i += stride)
            text_format(data, "%.9g\t%.4f\n", restart->items[i],
                        point->up + 0.9 * offset * area->thickness);
    }
}

static void compose_data(struct arena *arena, struct text *data, const struct chart *chart,
                         const struct plot_area *area) {
    EACH(series, chart->series) {
        text_format(data, "# series %zu: %s\n", (size_t)(series - chart->series.items) + 1,
                    printable(arena, series->name));
        EACH(point, series->points)
            add_point(arena, data, chart, area, point);
        text_add(data, "\n\n");
    }
    if (chart->kind != CHART_SAMPLES)
        return;
    EACH(series, chart->series) {
        text_add(data, "# samples of the next series: time, y\nNaN\tNaN\n");
        EACH(point, series->points)
            add_samples(data, area, point);
        text_add(data, "\n\n");
    }
}

static void add_panel(struct arena *arena, struct text *script, const struct layout *layout,
                      const struct panel *panel, size_t first_block) {
    static const char *const axes[] = {"x", "y", "cb"};
    const struct chart *chart = panel->chart;
    const struct plot_area *area = &panel->area;
    const struct scale *scales[] = {&area->across, &area->up, &area->colour};
    size_t count = chart->kind == CHART_HEATMAP ? 3 : 2;
    define_text(script, "panel_title", panel->title);
    define_series(arena, script, chart);
    define_margins(script, "margin", panel->margins);
    define_margins(script, "frame", layout->frame);
    text_format(script, "first_block = %zu; dense = %d; thickness = %.4f\n", first_block,
                area->is_dense, area->thickness);
    text_format(script, "marks_one = %d; turns_captions = %d\n", chart->marks_one,
                area->turns_captions);
    if (!isnan(area->failures_from))
        text_format(script, "failures_from = %.9e\n", area->failures_from);
    for (size_t i = 0; i < count; i++)
        define_axis(arena, script, axes[i], scales[i]);
    text_format(script, "\n%s\n", embedded_text("plots/frame.gp"));
    for (size_t i = 0; i < count; i++)
        set_axis(arena, script, axes[i], scales[i]);
    if (area->tilts_names)
        text_add(script, "set xtics rotate by 45 right\n");
    const char *kind = chart->is_upright ? "upright" : chart_kind_names[chart->kind];
    text_format(script, "\n%s\n",
                chart->template ? chart->template
                                : embedded_text(arena_format(arena, "plots/%s.gp", kind)));
}

const char *script_compose(struct arena *arena, struct chart *chart, struct text *script,
                           struct text *data) {
    struct layout layout = layout_of(arena, chart);
    define_figure(arena, script, chart, &layout);
    text_format(script, "%s\n%s\n", embedded_text("plots/page.gp"), embedded_text("plots/text.gp"));
    text_add(script, chart->panels.count ? "set multiplot\n" : "");
    text_add(data, "# A block for each series. Times are in microseconds.\n"
                   "# x\ty\tvalue\tlow\thigh\tfastest\tstatus\tcaption\tcase\tknee\n");
    size_t blocks = 0;
    EACH(panel, layout.panels) {
        if (blocks)
            text_add(script, "unset label; unset arrow; unset object; unset logscale; unset grid; "
                             "undefine failures_from\n\n");
        if (*panel->title)
            text_format(data, "# panel: %s\n", panel->title);
        add_panel(arena, script, &layout, panel, blocks);
        compose_data(arena, data, panel->chart, &panel->area);
        blocks += panel->chart->series.count * (panel->chart->kind == CHART_SAMPLES ? 2 : 1);
    }
    text_add(script, chart->panels.count ? "unset multiplot\n" : "");
    return layout.caption;
}
