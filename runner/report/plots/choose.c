#include "report/plots/choose.h"

#include "analysis/dataset/axes.h"
#include "report/plots/charts.h"
#include "report/plots/roofline.h"
#include "report/plots/series.h"

enum { MAX_HEATMAPS = 4, MAX_BARS_IN_A_GROUP = 4 };

struct plot_chooser {
    const struct dataset *data;
    const char *title;
    chart_list *charts;
    key_list per; /* names the device, once devices have figures of their own */
};

/* Times can be compared only for equal work; otherwise rates can. */
static struct quantity value_for(const struct dataset *data, row_list rows) {
    row_list timed = rows_where(data->arena, rows, status_has_times);
    for (enum work work = 0; work < WORK_COUNT; work++) {
        bool is_declared = true, differs = false;
        EACH(row, timed) {
            is_declared &= (*row)->summary.work[work] > 0;
            differs |= (*row)->summary.work[work] != timed.items[0]->summary.work[work];
        }
        if (is_declared && differs)
            return quantity_of(data, dataset_column_of(data, COLUMN_GB_PER_S + work));
    }
    return quantity_of(data, dataset_column_of(data, COLUMN_TIME));
}

/* The rows at the largest value of an axis that has times, and those that it does not apply to. */
static row_list at_largest(const struct dataset *data, row_list rows, const struct column *axis) {
    value_list values = column_values(data, rows_where(data->arena, rows, status_has_times), axis);
    row_list kept = {0};
    EACH(row, rows) {
        struct value value = dataset_cell(data, *row, axis);
        if (!values.count || !value.kind || value_equal(value, values.items[values.count - 1]))
            LIST_ADD(data->arena, kept, *row);
    }
    return kept;
}

static struct plot plot_of(const struct plot_chooser *chooser, enum chart_kind kind,
                           const struct column *x) {
    struct plot plot = {kind, .x = x ? quantity_of(chooser->data, x) : (struct quantity){0}};
    EACH(key, chooser->per)
        LIST_ADD(chooser->data->arena, plot.per, *key);
    return plot;
}

static bool draw(const struct plot_chooser *chooser, struct plot plot, row_list rows,
                 struct error *error) {
    plot.value = value_for(chooser->data, rows);
    return plot_charts(chooser->data, &plot, rows, chooser->title, chooser->charts, error);
}

/* Lines for the kinds that fit. Another that changes the problem is fixed, since the fastest over
 * it would merely be the easiest. */
static row_list add_kinds(const struct dataset *data, row_list rows, key_list kinds, key_list *by) {
    EACH(kind, kinds)
        if (!series_try_axis(data, rows, by, *kind) && axis_changes_problem(data, rows, *kind))
            rows = at_largest(data, rows, *kind);
    return rows;
}

static bool draw_tunables(const struct plot_chooser *chooser, row_list rows, struct roles roles,
                          struct error *error) {
    const struct dataset *data = chooser->data;
    const struct column *first = roles.tunables.items[0];
    const struct column *second = roles.tunables.count > 1 ? roles.tunables.items[1] : NULL;
    struct plot plot = plot_of(chooser, CHART_LINE, first);
    rows = add_kinds(data, rows, roles.kinds, &plot.by);
    if (!second)
        return draw(chooser, plot, rows, error);
    bool is_shape = string_starts(first->name, "block_") && string_starts(second->name, "block_");
    if ((!is_shape && series_try_axis(data, rows, &plot.by, second)) ||
        dataset_group(data, rows, plot.by).count > (is_shape ? MAX_HEATMAPS : 1))
        return draw(chooser, plot, rows, error);
    bool swaps = is_shape && second < first; /* x across, y up */
    struct plot map = plot_of(chooser, CHART_HEATMAP, swaps ? second : first);
    map.y = quantity_of(data, swaps ? first : second);
    EACH(key, plot.by)
        LIST_ADD(data->arena, map.per, *key);
    return draw(chooser, map, rows, error);
}

static bool draw_sizes(const struct plot_chooser *chooser, row_list rows, struct roles roles,
                       struct error *error) {
    const struct dataset *data = chooser->data;
    struct plot plot = plot_of(chooser, CHART_LINE, roles.sizes.items[0]);
    rows = add_kinds(data, rows, roles.kinds, &plot.by);
    roles.sizes.items++, roles.sizes.count--;
    if (!plot.by.count && roles.sizes.count == 1 &&
        column_count_numbers(data, rows, roles.sizes.items[0]) > CHART_COLOURS) {
        plot.kind = CHART_HEATMAP;
        plot.y = quantity_of(data, roles.sizes.items[0]);
        return draw(chooser, plot, rows, error);
    }
    rows = add_kinds(data, rows, roles.sizes, &plot.by);
    if (!plot.by.count && roles.tunables.count == 1)
        series_try_axis(data, rows, &plot.by, roles.tunables.items[0]);
    return draw(chooser, plot, rows, error);
}

static bool draw_bars(const struct plot_chooser *chooser, row_list rows, key_list kinds,
                      struct error *error) {
    if (!kinds.count)
        return draw(chooser, plot_of(chooser, CHART_SAMPLES, NULL), rows, error);
    const struct column *last = kinds.items[kinds.count - 1];
    bool is_grouped =
        kinds.count > 1 && column_values(chooser->data, rows, last).count <= MAX_BARS_IN_A_GROUP;
    struct plot plot =
        plot_of(chooser, CHART_BAR, kinds.count - is_grouped == 1 ? kinds.items[0] : NULL);
    if (is_grouped)
        LIST_ADD(chooser->data->arena, plot.by, last);
    return draw(chooser, plot, rows, error);
}

static bool choose(const struct plot_chooser *chooser, row_list rows, struct error *error) {
    const struct dataset *data = chooser->data;
    struct roles roles = axes_roles(data, rows);
    if (!roles.tunables.count && !roles.sizes.count)
        return draw_bars(chooser, rows, roles.kinds, error);
    row_list largest = rows;
    EACH(size, roles.sizes)
        largest = at_largest(data, largest, *size);
    /* Too many kinds for lines, such as twenty variants: which of them wins comes first. */
    if (roles.kinds.count &&
        column_values(data, rows, roles.kinds.items[0]).count > CHART_COLOURS &&
        !draw(chooser, plot_of(chooser, CHART_BAR, roles.kinds.items[0]), largest, error))
        return false;
    return (!roles.tunables.count || draw_tunables(chooser, largest, roles, error)) &&
           (!roles.sizes.count || draw_sizes(chooser, rows, roles, error));
}

/* On a device with steps: the fastest of each variant at the largest problem. The steps get a
 * figure to themselves, since compiling dwarfs them. */
static bool draw_breakdowns(const struct plot_chooser *chooser, row_list rows,
                            struct error *error) {
    const struct dataset *data = chooser->data;
    bool has_steps = false;
    EACH(row, rows)
        has_steps |= (*row)->steps.count > 0;
    if (!has_steps)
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

static bool draw_roofline(const struct plot_chooser *chooser, row_list rows, struct error *error) {
    struct plot plot = roofline_plot(chooser->data);
    plot.per = chooser->per;
    return !roofline_is_useful(chooser->data, rows) ||
           plot_charts(chooser->data, &plot, rows, chooser->title, chooser->charts, error);
}

static bool was_tried(enum status status) {
    return status != STATUS_SKIPPED && status != STATUS_PENDING;
}

bool charts_choose(const struct dataset *data, const char *title, chart_list *charts,
                   struct error *error) {
    struct plot_chooser chooser = {data, title, .charts = charts};
    row_list rows = rows_where(data->arena, data->rows, was_tried);
    if (!rows_any(rows, status_has_times))
        return true;
    struct roles roles = axes_roles(data, rows);
    key_list devices = dataset_device_keys(data), axes = axes_varying(data, rows);
    key_list each_device = {0};
    EACH(key, devices)
        if (keys_contain(axes, *key))
            LIST_ADD(data->arena, each_device, *key);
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
        if (!draw_breakdowns(&chooser, *group, error) || !draw_roofline(&chooser, *group, error))
            return false;
    return true;
}
