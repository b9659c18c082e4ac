#include "report/plots/defaults.h"

#include "analysis/dataset/axes.h"
#include "report/plots/charts.h"
#include "report/plots/roofline.h"
#include "report/plots/series.h"

enum { MAX_HEATMAPS = 4, MAX_BARS_IN_A_GROUP = 4 };

struct plot_chooser {
    const struct dataset *data;
    const char *title;
    struct style style;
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
            return quantity_of_measure(data, rates[work]);
    }
    return quantity_of_measure(data, COLUMN_TIME);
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
    struct plot plot = {kind, .x = x ? quantity_of(chooser->data, x) : (struct quantity){0},
                        .style = chooser->style};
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

/* The axes that choose among different kernels, if one plot would have to leave some out. */
static key_list kernel_axes(const struct dataset *data, row_list rows) {
    struct roles roles = axes_roles(data, rows);
    key_list kernels = axes_of_problem(data, rows);
    LIST_KEEP(axis, kernels, !column_has_numbers(data, rows, *axis));
    bool has_lines = roles.tunables.count || roles.sizes.count;
    bool has_own_sizes =
        LIST_ANY(size, roles.sizes, LIST_ANY(row, rows, !dataset_cell(data, *row, *size).kind));
    bool is_crowded =
        dataset_group(data, rows, roles.kinds).count > (has_lines ? CHART_COLOURS : CHART_MAX_BARS);
    bool needs_panels = has_own_sizes || is_crowded || data->results->is_of_many_runs;
    return needs_panels && dataset_group(data, rows, kernels).count <= MAX_PANELS ? kernels
                                                                                  : (key_list){0};
}

/* Chooses plots for each kernel by itself. The first plots of all kernels are the panels of one
 * figure, their second plots those of another, and so on. */
static bool choose_panels(const struct plot_chooser *chooser, row_list rows, key_list kernels,
                          struct error *error) {
    const struct dataset *data = chooser->data;
    group_list groups = dataset_group_sorted(data, rows, kernels);
    chart_list figures = {0};
    EACH(group, groups) {
        chart_list own = {0};
        struct plot_chooser alone = *chooser;
        alone.charts = &own;
        if (!choose(&alone, *group, error))
            return false;
        for (size_t i = 0; i < own.count; i++) {
            if (i == figures.count) {
                struct plot plot = plot_of(chooser, own.items[i].kind, NULL);
                plot.value = value_for(data, *group);
                LIST_ADD(data->arena, figures, chart_begin(data, &plot, rows, chooser->title));
                figures.items[i].name = own.items[i].name;
            }
            chart_add_panel(data->arena, &figures.items[i], own.items[i]);
        }
    }
    EACH(figure, figures)
        chart_add(data->arena, chooser->charts, *figure);
    return true;
}

static bool add_speedups(const struct plot_chooser *chooser, row_list rows, struct error *error) {
    const struct dataset *data = chooser->data;
    struct plot plot = plot_of(chooser, CHART_BAR, NULL);
    plot.name = "speedup";
    plot.value = quantity_of_measure(data, COLUMN_SPEEDUP);
    plot.row_keys = axes_of_problem(data, rows);
    plot.has_mean = plot.row_keys.count > 0;
    key_list rivals = axes_of_rivals(data, rows);
    *(plot.has_mean ? &plot.by : &plot.row_keys) = rivals;
    return plot_charts(data, &plot, rows, chooser->title, chooser->charts, error);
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
    plot.value = quantity_of_measure(data, COLUMN_TIME);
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
    plot.style = chooser->style;
    return !roofline_is_useful(chooser->data, rows) ||
           plot_charts(chooser->data, &plot, rows, chooser->title, chooser->charts, error);
}

static bool was_tried(const struct row *row) {
    return row->status != STATUS_SKIPPED && row->status != STATUS_PENDING;
}

bool default_charts_add(const struct dataset *data, const char *title, struct style style,
                        chart_list *charts, struct error *error) {
    struct plot_chooser chooser = {data, title, style, .charts = charts};
    row_list rows = rows_filter(data->arena, data->rows, was_tried);
    if (!rows_have_times(rows))
        return true;
    if (dataset_has_speedups(data) && !add_speedups(&chooser, rows, error))
        return false;
    struct roles roles = axes_roles(data, rows);
    key_list devices = dataset_device_keys(data), axes = axes_varying(data, rows);
    key_list each_device = LIST_FILTER(data->arena, key, devices, keys_contain(axes, *key));
    bool has_lines = roles.tunables.count || roles.sizes.count;
    if (roles.tunables.count > 1 ||
        (has_lines && dataset_group(data, rows, roles.kinds).count > CHART_COLOURS))
        chooser.per = each_device;
    group_list groups = dataset_group(data, rows, chooser.per);
    EACH(group, groups) {
        key_list kernels = kernel_axes(data, *group);
        if (!(kernels.count ? choose_panels(&chooser, *group, kernels, error)
                            : choose(&chooser, *group, error)))
            return false;
    }
    chooser.per = each_device;
    groups = dataset_group(data, rows, chooser.per);
    EACH(group, groups)
        if (!add_breakdowns(&chooser, *group, error) || !add_roofline(&chooser, *group, error))
            return false;
    return true;
}
