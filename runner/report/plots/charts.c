#include "report/plots/charts.h"

#include <math.h>

#include "analysis/dataset/describe.h"
#include "report/plots/breakdown.h"
#include "report/plots/roofline.h"
#include "report/plots/series.h"

enum { MAX_CHARTS_OF_A_PLOT = 64, MAX_HEATMAPS = 4, MAX_BARS_IN_A_GROUP = 4 };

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
    row_list on_a_device = rows_filter(data->arena, rows, row_has_device);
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

struct plot_chooser {
    const struct dataset *data;
    const char *title;
    chart_list *charts;
    key_list per; /* names the device, once devices have figures of their own */
};

/* Times can be compared only for equal work; otherwise rates can. */
static struct quantity value_for(const struct dataset *data, row_list rows) {
    static const enum column_id rates[] = {[WORK_BYTES] = COLUMN_GB_PER_S,
                                           [WORK_FLOPS] = COLUMN_GFLOP_PER_S,
                                           [WORK_ITEMS] = COLUMN_ITEMS_PER_S};
    row_list timed = rows_timed(data->arena, rows);
    for (enum work work = 0; work < WORK_COUNT; work++) {
        bool is_declared = true, differs = false;
        EACH(row, timed) {
            is_declared &= (*row)->summary.work[work] > 0;
            differs |= (*row)->summary.work[work] != timed.items[0]->summary.work[work];
        }
        if (is_declared && differs)
            return quantity_of(data, dataset_column_of(data, rates[work]));
    }
    return quantity_of(data, dataset_column_of(data, COLUMN_TIME));
}

/* The rows at the largest value of an axis that has times, and those that it does not apply to. */
static row_list at_largest(const struct dataset *data, row_list rows, const struct column *axis) {
    value_list values = column_values(data, rows_timed(data->arena, rows), axis);
    if (!values.count)
        return rows;
    struct value largest = values.items[values.count - 1];
    return LIST_FILTER(data->arena, row, rows,
                       !dataset_cell(data, *row, axis).kind ||
                           value_equal(dataset_cell(data, *row, axis), largest));
}

static struct plot plot_of(const struct plot_chooser *chooser, enum chart_kind kind,
                           const struct column *x) {
    struct plot plot = {kind, .x = x ? quantity_of(chooser->data, x) : (struct quantity){0}};
    LIST_ADD_ALL(chooser->data->arena, plot.per, chooser->per);
    return plot;
}

static bool add_plot(const struct plot_chooser *chooser, struct plot plot, row_list rows,
                     struct error *error) {
    plot.value = value_for(chooser->data, rows);
    return plot_charts(chooser->data, &plot, rows, chooser->title, chooser->charts, error);
}

/* Gives each kind of case a line while the colours last. A further axis that changes the problem is
 * held at its largest value, since its fastest case would only be the easiest problem. */
static row_list add_kinds(const struct dataset *data, row_list rows, key_list kinds, key_list *by) {
    EACH(kind, kinds)
        if (!series_try_axis(data, rows, by, *kind) && axis_changes_problem(data, rows, *kind))
            rows = at_largest(data, rows, *kind);
    return rows;
}

static bool add_tunables(const struct plot_chooser *chooser, row_list rows, struct roles roles,
                         struct error *error) {
    const struct dataset *data = chooser->data;
    const struct column *first = roles.tunables.items[0];
    const struct column *second = roles.tunables.count > 1 ? roles.tunables.items[1] : NULL;
    struct plot plot = plot_of(chooser, CHART_LINE, first);
    rows = add_kinds(data, rows, roles.kinds, &plot.by);
    if (!second)
        return add_plot(chooser, plot, rows, error);
    bool is_shape = string_starts(first->name, "block_") && string_starts(second->name, "block_");
    if ((!is_shape && series_try_axis(data, rows, &plot.by, second)) ||
        dataset_group(data, rows, plot.by).count > (is_shape ? MAX_HEATMAPS : 1))
        return add_plot(chooser, plot, rows, error);
    bool swaps = is_shape && second < first; /* x across, y up */
    struct plot map = plot_of(chooser, CHART_HEATMAP, swaps ? second : first);
    map.y = quantity_of(data, swaps ? first : second);
    LIST_ADD_ALL(data->arena, map.per, plot.by);
    return add_plot(chooser, map, rows, error);
}

static bool add_sizes(const struct plot_chooser *chooser, row_list rows, struct roles roles,
                      struct error *error) {
    const struct dataset *data = chooser->data;
    struct plot plot = plot_of(chooser, CHART_LINE, roles.sizes.items[0]);
    rows = add_kinds(data, rows, roles.kinds, &plot.by);
    roles.sizes.items++, roles.sizes.count--;
    if (!plot.by.count && roles.sizes.count == 1 &&
        column_count_numbers(data, rows, roles.sizes.items[0]) > CHART_COLOURS) {
        plot.kind = CHART_HEATMAP;
        plot.y = quantity_of(data, roles.sizes.items[0]);
        return add_plot(chooser, plot, rows, error);
    }
    rows = add_kinds(data, rows, roles.sizes, &plot.by);
    if (!plot.by.count && roles.tunables.count == 1)
        series_try_axis(data, rows, &plot.by, roles.tunables.items[0]);
    return add_plot(chooser, plot, rows, error);
}

static bool add_bars(const struct plot_chooser *chooser, row_list rows, key_list kinds,
                     struct error *error) {
    if (!kinds.count)
        return add_plot(chooser, plot_of(chooser, CHART_SAMPLES, NULL), rows, error);
    const struct column *last = kinds.items[kinds.count - 1];
    bool is_grouped =
        kinds.count > 1 && column_values(chooser->data, rows, last).count <= MAX_BARS_IN_A_GROUP;
    struct plot plot =
        plot_of(chooser, CHART_BAR, kinds.count - is_grouped == 1 ? kinds.items[0] : NULL);
    if (is_grouped)
        LIST_ADD(chooser->data->arena, plot.by, last);
    return add_plot(chooser, plot, rows, error);
}

static bool choose(const struct plot_chooser *chooser, row_list rows, struct error *error) {
    const struct dataset *data = chooser->data;
    struct roles roles = axes_roles(data, rows);
    if (!roles.tunables.count && !roles.sizes.count)
        return add_bars(chooser, rows, roles.kinds, error);
    row_list largest = rows;
    EACH(size, roles.sizes)
        largest = at_largest(data, largest, *size);
    /* With too many kinds for lines, such as twenty variants, bars first show which one wins. */
    if (roles.kinds.count &&
        column_values(data, rows, roles.kinds.items[0]).count > CHART_COLOURS &&
        !add_plot(chooser, plot_of(chooser, CHART_BAR, roles.kinds.items[0]), largest, error))
        return false;
    return (!roles.tunables.count || add_tunables(chooser, largest, roles, error)) &&
           (!roles.sizes.count || add_sizes(chooser, rows, roles, error));
}

/* If cases have steps, shows each variant's fastest case for the largest problem. The steps also
 * get a figure of their own, since compiling takes far longer. */
static bool add_breakdowns(const struct plot_chooser *chooser, row_list rows, struct error *error) {
    const struct dataset *data = chooser->data;
    if (!LIST_ANY(row, rows, (*row)->steps.count))
        return true;
    key_list axes = axes_varying(data, rows);
    const struct column *variant = dataset_column(data, "variant");
    EACH(axis, axes)
        if (*axis != variant && axis_changes_problem(data, rows, *axis))
            rows = at_largest(data, rows, *axis);
    struct plot plot =
        plot_of(chooser, CHART_BREAKDOWN, keys_contain(axes, variant) ? variant : NULL);
    plot.value = quantity_of(data, dataset_column_of(data, COLUMN_TIME));
    struct plot steps = plot;
    plot.parts = PARTS_ALL;
    steps.parts = PARTS_OF_STEPS;
    steps.name = "steps";
    return plot_charts(data, &steps, rows, chooser->title, chooser->charts, error) &&
           plot_charts(data, &plot, rows, chooser->title, chooser->charts, error);
}

static bool add_roofline(const struct plot_chooser *chooser, row_list rows, struct error *error) {
    struct plot plot = roofline_plot(chooser->data);
    plot.per = chooser->per;
    return !roofline_is_useful(chooser->data, rows) ||
           plot_charts(chooser->data, &plot, rows, chooser->title, chooser->charts, error);
}

static bool was_tried(const struct row *row) {
    return row->status != STATUS_SKIPPED && row->status != STATUS_PENDING;
}

bool charts_choose(const struct dataset *data, const char *title, chart_list *charts,
                   struct error *error) {
    struct plot_chooser chooser = {data, title, .charts = charts};
    row_list rows = rows_filter(data->arena, data->rows, was_tried);
    if (!rows_have_times(rows))
        return true;
    struct roles roles = axes_roles(data, rows);
    key_list devices = dataset_device_keys(data), axes = axes_varying(data, rows);
    key_list each_device = LIST_FILTER(data->arena, key, devices, keys_contain(axes, *key));
    bool has_lines = roles.tunables.count || roles.sizes.count;
    if (roles.tunables.count > 1 ||
        (has_lines && dataset_group(data, rows, roles.kinds).count > CHART_COLOURS))
        chooser.per = each_device;
    group_list groups = dataset_group(data, rows, chooser.per);
    EACH(group, groups)
        if (!choose(&chooser, *group, error))
            return false;
    chooser.per = each_device;
    groups = dataset_group(data, rows, chooser.per);
    EACH(group, groups)
        if (!add_breakdowns(&chooser, *group, error) || !add_roofline(&chooser, *group, error))
            return false;
    return true;
}
