#include "report/plots/charts.h"

#include <math.h>

#include "analysis/dataset/combine.h"
#include "analysis/dataset/describe.h"
#include "report/plots/breakdown.h"
#include "report/plots/roofline.h"
#include "report/plots/series.h"

/* Whether anything would be drawn: a number, or a failure, at some x. */
static bool has_content(const struct chart *chart) {
    EACH(series, chart->series)
        EACH(point, series->points)
            if ((point->x.kind != VALUE_NONE || chart->kind != CHART_LINE) &&
                (!isnan(point->value.value) || status_is_failure(point->status)))
                return true;
    return false;
}

/* The axes that have one value here and others elsewhere, but for the device. */
static const char *settings_of(const struct dataset *data, const struct plot *plot, row_list rows) {
    key_list devices = dataset_device_keys(data), all = axes_varying(data, data->rows), fixed = {0};
    EACH(key, plot->per)
        if (!keys_contain(all, *key))
            LIST_ADD(data->arena, all, *key);
    EACH(axis, all)
        if (!keys_contain(devices, *axis) && column_values(data, rows, *axis).count == 1)
            LIST_ADD(data->arena, fixed, *axis);
    return describe_rows(data, rows, fixed);
}

static const char *name_of(const struct dataset *labelled, const struct plot *plot, row_list rows) {
    struct dataset plain = *labelled, *data = &plain;
    plain.labels = NULL;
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

struct chart chart_begin(const struct dataset *data, const struct plot *plot, row_list rows,
                         const char *title) {
    const char *settings = settings_of(data, plot, rows);
    return (struct chart){plot->kind,
                          name_of(data, plot, rows),
                          describe_title(data, rows, plot->title ? plot->title : title),
                          arena_format(data->arena, "%s%s%s", settings, *settings ? "; " : "",
                                       describe_devices(data, rows)),
                          .panel_title = settings,
                          .interval_note = quantity_interval_note(data, &plot->value),
                          .x = plot->x.dimension,
                          .y = plot->y.dimension,
                          .value = plot->value.dimension,
                          .is_upright = plot->is_upright,
                          .marks_one = quantity_is_speedup(data, &plot->value),
                          .style = plot->style,
                          .template = plot->template};
}

static bool fill(const struct dataset *data, const struct plot *plot, row_list rows,
                 struct chart *chart, struct error *error) {
    if (plot->kind == CHART_ROOFLINE)
        roofline_fill(data, rows, plot->by, chart);
    else if (!series_gather(data, plot, rows, chart, error))
        return false;
    if (plot->kind == CHART_BREAKDOWN)
        breakdown_split(data, plot->parts, chart);
    return true;
}

static bool fill_panels(const struct dataset *data, const struct plot *plot, row_list rows,
                        struct chart *chart, struct error *error) {
    const struct chart empty = *chart;
    group_list groups = dataset_group_sorted(data, rows, plot->panels);
    bool has_numbers = column_has_numbers(data, rows, plot->panels.items[0]);
    EACH(group, groups) {
        struct chart panel = empty;
        panel.panel_title =
            (has_numbers ? describe_row : describe_briefly)(data, group->items[0], plot->panels);
        if (!fill(data, plot, *group, &panel, error))
            return false;
        if (has_content(&panel))
            chart_add_panel(data->arena, chart, panel);
        else
            strings_format(data->arena, &chart->omissions, "%s has nothing to draw.",
                           panel.panel_title);
    }
    return true;
}

/* Gives the rows of each of the plot's figures, and checks that there are not too many. */
/* The columns that tell a plot's points apart. */
static key_list keys_of(const struct dataset *data, const struct plot *plot) {
    const key_list lists[] = {plot->by, plot->per, plot->panels, plot->row_keys};
    const char *const axes[] = {plot->x.text, plot->y.text};
    key_list keys = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        LIST_ADD_ALL(data->arena, keys, lists[i]);
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        const struct column *column = axes[i] ? dataset_column(data, axes[i]) : NULL;
        if (column && column->parameter)
            LIST_ADD(data->arena, keys, column);
    }
    return keys;
}

static bool group_figures(const struct dataset *data, const struct plot *plot, row_list rows,
                          group_list *groups, struct error *error) {
    row_list on_a_device = rows_filter(data->arena, rows, row_has_device); /* none in a mere plan */
    if (!dataset_select(data, on_a_device.count ? on_a_device : rows, plot->cases, &rows, error))
        return false;
    *groups = dataset_group(data, rows_of_last_runs(data, rows, keys_of(data, plot)), plot->per);
    if (groups->count > MAX_FIGURES_OF_A_PLOT) {
        error_at(error, plot->at, "this plot would be %zu figures, and the limit is %d",
                 groups->count, MAX_FIGURES_OF_A_PLOT);
        return error_hint(error, "narrow it with 'cases', or move a name from 'per' to 'by'");
    }
    EACH(group, *groups) {
        size_t panels = dataset_group(data, *group, plot->panels).count;
        if (panels > MAX_PANELS) {
            error_at(error, plot->at, "this plot would have %zu panels, and the limit is %d",
                     panels, MAX_PANELS);
            return error_hint(error, "narrow it with 'cases', or move a name to 'per' or 'by'");
        }
    }
    return true;
}

bool plot_check_size(const struct dataset *data, const struct plot *plot, struct error *error) {
    return dataset_find_measure(data, plot->cases) ||
           group_figures(data, plot, data->rows, &(group_list){0}, error);
}

bool plot_charts(const struct dataset *data, const struct plot *plot, row_list rows,
                 const char *title, chart_list *charts, struct error *error) {
    group_list groups;
    if (!group_figures(data, plot, rows, &groups, error))
        return false;
    EACH(group, groups) {
        struct chart chart = chart_begin(data, plot, *group, title);
        if (!(plot->panels.count ? fill_panels : fill)(data, plot, *group, &chart, error))
            return false;
        if (chart.panels.count || has_content(&chart))
            chart_add(data->arena, charts, chart);
    }
    return true;
}
