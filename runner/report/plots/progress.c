#include "report/plots/progress.h"

#include <math.h>

#include "analysis/dataset/describe.h"
#include "report/plots/charts.h"
#include "report/plots/series.h"

enum { MAX_SPACES = 16 };

static uint64_t space_of(const struct row *row) {
    return hash_number(0, row->summary.coordinates->space);
}

static bool was_searched(const struct row *row) {
    return row->summary.coordinates && row->status != STATUS_PENDING;
}

static void add_step(struct arena *arena, const struct row *best, size_t tried,
                     struct series *series, struct chart *chart) {
    struct estimate time = {best->restarts.items[0].median_us, NAN, NAN};
    LIST_ADD(arena, series->points, point_of_row(arena, best, value_integer((int64_t)tried), time));
    LIST_ADD(arena, chart->categories, value_integer((int64_t)tried));
}

/* A line of steps, with a point before and after each improvement. */
static void add_line(struct arena *arena, row_list rows, struct series *series,
                     struct chart *chart) {
    const struct row *best = NULL;
    for (size_t i = 0; i < rows.count; i++) {
        const struct row *row = rows.items[i];
        bool is_better =
            !isnan(row->screening_cost) && (!best || row->screening_cost < best->screening_cost);
        bool has_point = series->points.count &&
                         series->points.items[series->points.count - 1].x.integer == (int64_t)i;
        if (is_better && best && !has_point)
            add_step(arena, best, i, series, chart);
        best = is_better ? row : best;
        if (is_better || (best && i + 1 == rows.count))
            add_step(arena, best, i + 1, series, chart);
    }
}

void progress_chart_add(const struct dataset *data, const char *title, struct style style,
                        chart_list *charts) {
    struct arena *arena = data->arena;
    row_list rows = rows_filter(arena, data->rows, was_searched);
    if (!data->results->search.strategy || !rows_have_times(rows))
        return;
    struct plot plot = {CHART_LINE, .name = "search", .x.dimension.label = "cases tried",
                        .value = quantity_of_measure(data, COLUMN_TIME), .style = style};
    plot.x.dimension.scaling = SCALING_LINEAR;
    plot.value.dimension.label =
        data->results->search.objective ? "time of the best case so far" : "best time so far";
    struct chart chart = chart_begin(data, &plot, rows, title);
    group_list spaces = rows_group(arena, rows, space_of);
    key_list keys = axes_varying(data, rows);
    LIST_KEEP(key, keys, !LIST_ANY(space, spaces, column_varies(data, *space, *key)));
    for (size_t i = 0; i < spaces.count && i < MAX_SPACES; i++) {
        struct series series = {describe_row(data, spaces.items[i].items[0], keys), .colour = i};
        add_line(arena, spaces.items[i], &series, &chart);
        LIST_ADD(arena, chart.series, series);
    }
    if (spaces.count > MAX_SPACES)
        strings_format(arena, &chart.omissions, "%d of the %zu searches.", MAX_SPACES,
                       spaces.count);
    LIST_ADD(
        arena, chart.notes,
        "Each time is from one restart, so luck favours the best. The winner is measured afresh.");
    if (chart.categories.count)
        chart_add(arena, charts, chart);
}
