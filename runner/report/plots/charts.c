#include "report/plots/charts.h"

#include <math.h>

#include "analysis/dataset/describe.h"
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
static const char *subtitle_of(const struct dataset *data, const struct plot *plot, row_list rows) {
    key_list devices = dataset_device_keys(data), all = axes_varying(data, data->rows), fixed = {0};
    EACH(key, plot->per)
        if (!keys_contain(all, *key))
            LIST_ADD(data->arena, all, *key);
    EACH(axis, all)
        if (!keys_contain(devices, *axis) && column_values(data, rows, *axis).count == 1)
            LIST_ADD(data->arena, fixed, *axis);
    const char *settings = describe_rows(data, rows, fixed);
    return arena_format(data->arena, "%s%s%s", settings, *settings ? "; " : "",
                        describe_devices(data, rows));
}

static const char *name_of(const struct dataset *data, const struct plot *plot, row_list rows) {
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
                plot->kind == CHART_ROOFLINE ? describe_group(data, rows, plot->per)
                                             : describe_row(data, rows.items[0], plot->per));
    return text_finish(&name, data->arena);
}

static bool add_chart(const struct dataset *data, const struct plot *plot, row_list rows,
                      const char *title, chart_list *charts, struct error *error) {
    struct chart chart = {plot->kind,
                          name_of(data, plot, rows),
                          describe_title(data, rows, plot->title ? plot->title : title),
                          subtitle_of(data, plot, rows),
                          .x = plot->x.dimension,
                          .y = plot->y.dimension,
                          .value = plot->value.dimension,
                          .template = plot->template};
    if (plot->kind == CHART_ROOFLINE)
        roofline_fill(data, rows, plot->by, &chart);
    else if (!series_gather(data, plot, rows, &chart, error))
        return false;
    if (plot->kind == CHART_BREAKDOWN)
        breakdown_split(data, plot->parts, &chart);
    if (has_content(&chart))
        chart_add(data->arena, charts, chart);
    return true;
}

bool plot_charts(const struct dataset *data, const struct plot *plot, row_list rows,
                 const char *title, chart_list *charts, struct error *error) {
    row_list on_a_device = {0};
    LIST_EXPECT(data->arena, on_a_device, rows.count);
    EACH(row, rows)
        if ((*row)->summary.parameters[PARAMETER_DEVICE].kind != VALUE_NONE)
            LIST_ADD(data->arena, on_a_device, *row);
    if (!dataset_select(data, on_a_device, plot->cases, &rows, error))
        return false;
    group_list groups = dataset_group(data, rows, plot->per);
    if (groups.count > MAX_CHARTS_OF_A_PLOT) {
        error_at(error, plot->at, "this plot would be %zu figures, and the limit is %d",
                 groups.count, MAX_CHARTS_OF_A_PLOT);
        return error_hint(error, "narrow it with 'cases', or move a name from 'per' to 'by'");
    }
    EACH(group, groups)
        if (!add_chart(data, plot, *group, title, charts, error))
            return false;
    return true;
}
