/* The figures for an experiment without `plots`: time against what is tuned, at the largest size,
 * and time against size. Bars where no axis is a run of numbers. */
#include "analysis/table/axes.h"
#include "report/plots/breakdown.h"
#include "report/plots/roofline.h"
#include "report/plots/series.h"

enum { MAX_HEATMAPS = 4, MAX_BARS_IN_A_GROUP = 4 };

struct choice {
    const struct sheet *sheet;
    const char *title;
    chart_list *charts;
    key_list per; /* names the device, once devices have figures of their own */
};

/* Times can be compared only for equal work; otherwise rates can. */
static struct quantity value_for(const struct sheet *sheet, row_list rows) {
    row_list timed = rows_where(sheet->arena, rows, status_has_times);
    for (enum work work = 0; work < WORK_COUNT; work++) {
        bool is_declared = true, differs = false;
        EACH(row, timed) {
            is_declared &= (*row)->summary.work[work] > 0;
            differs |= (*row)->summary.work[work] != timed.items[0]->summary.work[work];
        }
        if (is_declared && differs)
            return quantity_of(sheet, sheet_measure(sheet, COLUMN_GB_PER_S + work));
    }
    return quantity_of(sheet, sheet_measure(sheet, COLUMN_TIME));
}

/* The rows at the largest value of an axis that has times, and those that it does not apply to. */
static row_list at_largest(const struct sheet *sheet, row_list rows, const struct column *axis) {
    value_list values =
        column_values(sheet, rows_where(sheet->arena, rows, status_has_times), axis);
    row_list kept = {0};
    EACH(row, rows) {
        struct value value = sheet_cell(sheet, *row, axis);
        if (!values.count || !value.kind || value_equal(value, values.items[values.count - 1]))
            LIST_ADD(sheet->arena, kept, *row);
    }
    return kept;
}

static struct plot plot_of(const struct choice *choice, enum chart_kind kind,
                           const struct column *x) {
    struct plot plot = {kind, .x = x ? quantity_of(choice->sheet, x) : (struct quantity){0}};
    EACH(key, choice->per)
        LIST_ADD(choice->sheet->arena, plot.per, *key);
    return plot;
}

static bool draw(const struct choice *choice, struct plot plot, row_list rows,
                 struct error *error) {
    plot.value = value_for(choice->sheet, rows);
    return plot_charts(choice->sheet, &plot, rows, choice->title, choice->charts, error);
}

/* Lines for the kinds that fit. Another that changes the problem is fixed, since the fastest over
 * it would merely be the easiest. */
static row_list add_kinds(const struct sheet *sheet, row_list rows, key_list kinds, key_list *by) {
    EACH(kind, kinds)
        if (!series_try_axis(sheet, rows, by, *kind) && axis_changes_problem(sheet, rows, *kind))
            rows = at_largest(sheet, rows, *kind);
    return rows;
}

static bool draw_knobs(const struct choice *choice, row_list rows, struct roles roles,
                       struct error *error) {
    const struct sheet *sheet = choice->sheet;
    const struct column *first = roles.knobs.items[0];
    const struct column *second = roles.knobs.count > 1 ? roles.knobs.items[1] : NULL;
    struct plot plot = plot_of(choice, CHART_LINE, first);
    rows = add_kinds(sheet, rows, roles.kinds, &plot.by);
    if (!second)
        return draw(choice, plot, rows, error);
    bool is_shape = string_starts(first->name, "block_") && string_starts(second->name, "block_");
    if ((!is_shape && series_try_axis(sheet, rows, &plot.by, second)) ||
        sheet_group(sheet, rows, plot.by).count > (is_shape ? MAX_HEATMAPS : 1))
        return draw(choice, plot, rows, error);
    bool swaps = is_shape && second < first; /* x across, y up */
    struct plot map = plot_of(choice, CHART_HEATMAP, swaps ? second : first);
    map.y = quantity_of(sheet, swaps ? first : second);
    EACH(key, plot.by)
        LIST_ADD(sheet->arena, map.per, *key);
    return draw(choice, map, rows, error);
}

static bool draw_sizes(const struct choice *choice, row_list rows, struct roles roles,
                       struct error *error) {
    const struct sheet *sheet = choice->sheet;
    struct plot plot = plot_of(choice, CHART_LINE, roles.sizes.items[0]);
    rows = add_kinds(sheet, rows, roles.kinds, &plot.by);
    roles.sizes.items++, roles.sizes.count--;
    if (!plot.by.count && roles.sizes.count == 1 &&
        column_count_numbers(sheet, rows, roles.sizes.items[0]) > CHART_COLOURS) {
        plot.kind = CHART_HEATMAP;
        plot.y = quantity_of(sheet, roles.sizes.items[0]);
        return draw(choice, plot, rows, error);
    }
    rows = add_kinds(sheet, rows, roles.sizes, &plot.by);
    if (!plot.by.count && roles.knobs.count == 1)
        series_try_axis(sheet, rows, &plot.by, roles.knobs.items[0]);
    return draw(choice, plot, rows, error);
}

static bool draw_bars(const struct choice *choice, row_list rows, key_list kinds,
                      struct error *error) {
    if (!kinds.count)
        return draw(choice, plot_of(choice, CHART_SAMPLES, NULL), rows, error);
    const struct column *last = kinds.items[kinds.count - 1];
    bool is_grouped =
        kinds.count > 1 && column_values(choice->sheet, rows, last).count <= MAX_BARS_IN_A_GROUP;
    struct plot plot =
        plot_of(choice, CHART_BAR, kinds.count - is_grouped == 1 ? kinds.items[0] : NULL);
    if (is_grouped)
        LIST_ADD(choice->sheet->arena, plot.by, last);
    return draw(choice, plot, rows, error);
}

static bool choose(const struct choice *choice, row_list rows, struct error *error) {
    const struct sheet *sheet = choice->sheet;
    struct roles roles = axes_roles(sheet, rows);
    if (!roles.knobs.count && !roles.sizes.count)
        return draw_bars(choice, rows, roles.kinds, error);
    row_list largest = rows;
    EACH(size, roles.sizes)
        largest = at_largest(sheet, largest, *size);
    /* Too many kinds for lines, such as twenty variants: which of them wins comes first. */
    if (roles.kinds.count &&
        column_values(sheet, rows, roles.kinds.items[0]).count > CHART_COLOURS &&
        !draw(choice, plot_of(choice, CHART_BAR, roles.kinds.items[0]), largest, error))
        return false;
    return (!roles.knobs.count || draw_knobs(choice, largest, roles, error)) &&
           (!roles.sizes.count || draw_sizes(choice, rows, roles, error));
}

/* On a device with steps: the fastest of each variant at the largest problem. The steps get a
 * figure to themselves, since compiling dwarfs them. */
static bool draw_breakdowns(const struct choice *choice, row_list rows, struct error *error) {
    const struct sheet *sheet = choice->sheet;
    bool has_steps = false;
    EACH(row, rows)
        has_steps |= (*row)->steps.count > 0;
    if (!has_steps)
        return true;
    key_list axes = axes_varying(sheet, rows);
    const struct column *variant = sheet_column(sheet, "variant");
    EACH(axis, axes)
        if (*axis != variant && axis_changes_problem(sheet, rows, *axis))
            rows = at_largest(sheet, rows, *axis);
    struct plot plot =
        plot_of(choice, CHART_BREAKDOWN, keys_contain(axes, variant) ? variant : NULL);
    plot.value = quantity_of(sheet, sheet_measure(sheet, COLUMN_TIME));
    struct plot steps = plot;
    plot.parts = PARTS_ALL;
    steps.parts = PARTS_OF_STEPS;
    steps.name = "steps";
    return plot_charts(sheet, &steps, rows, choice->title, choice->charts, error) &&
           plot_charts(sheet, &plot, rows, choice->title, choice->charts, error);
}

static bool draw_roofline(const struct choice *choice, row_list rows, struct error *error) {
    struct plot plot = roofline_plot(choice->sheet);
    plot.per = choice->per;
    return !roofline_is_telling(choice->sheet, rows) ||
           plot_charts(choice->sheet, &plot, rows, choice->title, choice->charts, error);
}

static bool was_tried(enum status status) {
    return status != STATUS_SKIPPED && status != STATUS_PENDING;
}

bool plot_choose(const struct sheet *sheet, const char *title, chart_list *charts,
                 struct error *error) {
    struct choice choice = {sheet, title, .charts = charts};
    row_list rows = rows_where(sheet->arena, sheet->rows, was_tried);
    if (!rows_any(rows, status_has_times))
        return true;
    struct roles roles = axes_roles(sheet, rows);
    key_list devices = sheet_device_keys(sheet), axes = axes_varying(sheet, rows);
    key_list each_device = {0};
    EACH(key, devices)
        if (keys_contain(axes, *key))
            LIST_ADD(sheet->arena, each_device, *key);
    bool has_lines = roles.knobs.count || roles.sizes.count;
    if (roles.knobs.count > 1 ||
        (has_lines && sheet_group(sheet, rows, roles.kinds).count > CHART_COLOURS))
        choice.per = each_device;
    group_list groups = sheet_group(sheet, rows, choice.per);
    EACH(group, groups)
        if (!choose(&choice, *group, error))
            return false;
    choice.per = each_device;
    groups = sheet_group(sheet, rows, choice.per);
    EACH(group, groups)
        if (!draw_breakdowns(&choice, *group, error) || !draw_roofline(&choice, *group, error))
            return false;
    return true;
}
