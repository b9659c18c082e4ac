/* From a plot to its charts: one for each group of `per`, with its name and titles. */
#include <math.h>

#include "analysis/table/describe.h"
#include "report/plots/breakdown.h"
#include "report/plots/roofline.h"
#include "report/plots/series.h"

enum { MAX_CHARTS_OF_A_PLOT = 64 };

/* Whether anything would be drawn: a number, or a failure, at some x. */
static bool has_content(const struct chart *chart) {
    EACH(series, chart->series)
        EACH(point, series->points)
            if ((point->x.kind != VALUE_NONE || chart->kind != CHART_LINE) &&
                (!isnan(point->value.value) || status_is_failure(point->status)))
                return true;
    return false;
}

/* The devices, and the axes that have one value here and others elsewhere. */
static const char *subtitle_of(const struct sheet *sheet, const struct plot *plot, row_list rows) {
    key_list devices = sheet_device_keys(sheet), all = axes_varying(sheet, sheet->rows),
             fixed = {0};
    EACH(key, plot->per)
        if (!keys_contain(all, *key))
            LIST_ADD(sheet->arena, all, *key);
    EACH(axis, all)
        if (!keys_contain(devices, *axis) && column_values(sheet, rows, *axis).count == 1)
            LIST_ADD(sheet->arena, fixed, *axis);
    const char *settings = describe_rows(sheet, rows, fixed);
    return arena_format(sheet->arena, "%s%s%s", settings, *settings ? "; " : "",
                        describe_devices(sheet, rows));
}

static const char *name_of(const struct sheet *sheet, const struct plot *plot, row_list rows) {
    struct text name = {0};
    if (plot->name)
        text_add(&name, plot->name);
    else if (plot->kind == CHART_ROOFLINE || plot->kind == CHART_SAMPLES ||
             plot->kind == CHART_BREAKDOWN)
        text_add(&name, chart_kind_names[plot->kind]);
    else
        text_format(&name, "%s by %s %s", plot->value.text, plot->x.expr ? plot->x.text : "case",
                    plot->y.expr ? plot->y.text : "");
    text_format(&name, " %s",
                plot->kind == CHART_ROOFLINE ? describe_group(sheet, rows, plot->per)
                                             : describe_row(sheet, rows.items[0], plot->per));
    return text_finish(&name, sheet->arena);
}

static bool add_chart(const struct sheet *sheet, const struct plot *plot, row_list rows,
                      const char *title, chart_list *charts, struct error *error) {
    struct chart chart = {plot->kind,
                          name_of(sheet, plot, rows),
                          describe_title(sheet, rows, plot->title ? plot->title : title),
                          subtitle_of(sheet, plot, rows),
                          .x = plot->x.dimension,
                          .y = plot->y.dimension,
                          .value = plot->value.dimension,
                          .template = plot->template};
    if (plot->kind == CHART_ROOFLINE)
        roofline_fill(sheet, rows, plot->by, &chart);
    else if (!series_gather(sheet, plot, rows, &chart, error))
        return false;
    if (plot->kind == CHART_BREAKDOWN)
        breakdown_split(sheet, plot->parts, &chart);
    if (has_content(&chart))
        chart_add(sheet->arena, charts, chart);
    return true;
}

bool plot_charts(const struct sheet *sheet, const struct plot *plot, row_list rows,
                 const char *title, chart_list *charts, struct error *error) {
    row_list on_a_device = {0};
    LIST_EXPECT(sheet->arena, on_a_device, rows.count);
    EACH(row, rows)
        if ((*row)->summary.parameters[PARAMETER_DEVICE].kind != VALUE_NONE)
            LIST_ADD(sheet->arena, on_a_device, *row);
    if (!sheet_select(sheet, on_a_device, plot->cases, &rows, error))
        return false;
    group_list groups = sheet_group(sheet, rows, plot->per);
    if (groups.count > MAX_CHARTS_OF_A_PLOT) {
        error_at(error, plot->at, "this plot would be %zu figures, and the limit is %d",
                 groups.count, MAX_CHARTS_OF_A_PLOT);
        return error_hint(error, "narrow it with 'cases', or move a name from 'per' to 'by'");
    }
    EACH(group, groups)
        if (!add_chart(sheet, plot, *group, title, charts, error))
            return false;
    return true;
}
