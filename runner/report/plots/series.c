#include "report/plots/series.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/dataset/describe.h"
#include "analysis/findings/axis_curve.h"

enum { MAX_SERIES = 100, MAX_LINES_WITH_INTERVALS = 2 * CHART_COLOURS, MAX_STRIPS = 20 };

struct point point_of_row(struct arena *arena, const struct row *row, struct value x,
                          struct estimate value) {
    return (struct point){x, .value = value, .status = row->status,
                          .case_name = arena_string(arena, case_name(row->summary.id).text),
                          .user_data = row};
}

size_t series_colour(const struct dataset *data, key_list by, const struct row *row,
                     size_t position) {
    const struct parameter_column *setting = by.count == 1 ? by.items[0]->parameter : NULL;
    if (!setting || !setting->words.count || setting->words.count >= CHART_COLOURS)
        return position;
    value_list values = column_values(data, data->rows, by.items[0]);
    EACH(value, values)
        if (value->kind != VALUE_WORD || strings_find(setting->words, value->word) < 0)
            return position;
    int found = strings_find(setting->words,
                             value_string(data->arena, dataset_cell(data, row, by.items[0])));
    return found < 0 ? setting->words.count : (size_t)found;
}

static const char *name_of(const struct dataset *data, row_list rows, row_list group, key_list by) {
    const char *name = describe_briefly(data, group.items[0], by);
    bool applies = *name || !by.count;
    return applies ? name : describe_rows(data, group, axes_varying(data, rows));
}

group_list series_begin(const struct dataset *data, row_list rows, key_list by,
                        struct chart *chart) {
    group_list groups = dataset_group_sorted(data, rows, by);
    if (by.count == 1)
        chart->legend_title = dataset_label(data, by.items[0]->name);
    if (groups.count > MAX_SERIES) {
        strings_format(data->arena, &chart->omissions, "%d of the %zu series, evenly spaced.",
                       MAX_SERIES, groups.count);
        for (size_t i = 0; i < MAX_SERIES; i++)
            groups.items[i] = groups.items[i * (groups.count - 1) / (MAX_SERIES - 1)];
        groups.count = MAX_SERIES;
    }
    EACH(group, groups) {
        size_t colour = series_colour(data, by, group->items[0], chart->series.count);
        LIST_ADD(data->arena, chart->series,
                 (struct series){name_of(data, rows, *group, by), .colour = colour});
    }
    return groups;
}

bool series_try_axis(const struct dataset *data, row_list rows, key_list *by,
                     const struct column *axis) {
    LIST_ADD(data->arena, *by, axis);
    bool fits = dataset_group(data, rows, *by).count <= CHART_COLOURS;
    by->count -= !fits;
    return fits;
}

/* The cases that fall on one point. The chart shows the fastest of them. */
struct point_rows {
    struct value x, y;
    size_t series;
    row_list rows;
    const struct row *shown;
    struct estimate value;
};

struct point_builder {
    const struct dataset *data;
    const struct plot *plot;
    row_list rows;
    key_list case_keys; /* name a bar or a strip, in a plot without x */
    group_list groups;  /* the rows of each series */
    LIST(struct point_rows) cells;
    struct chart *chart;
};

static bool locate(const struct point_builder *builder, const struct row *row,
                   struct point_rows *cell, struct error *error) {
    const struct dataset *data = builder->data;
    const struct expr *x = builder->plot->x.expr, *y = builder->plot->y.expr;
    if (!x)
        cell->x = value_word(builder->plot->row_keys.count
                                 ? describe_briefly(data, row, builder->case_keys)
                                 : describe_row(data, row, builder->case_keys));
    return (!x || dataset_evaluate(data, x, row, row->time.value, &cell->x, error)) &&
           (!y || dataset_evaluate(data, y, row, row->time.value, &cell->y, error));
}

static bool gather_cells(struct point_builder *builder, struct error *error) {
    struct arena *arena = builder->data->arena;
    struct hash_index index = {0};
    bool ok = true;
    LIST_EXPECT(arena, builder->cells, builder->rows.count);
    for (size_t series = 0; series < builder->groups.count; series++)
        EACH(row, builder->groups.items[series]) {
            struct point_rows cell = {.series = series};
            ok = ok && locate(builder, *row, &cell, error);
            if (!ok || (builder->plot->y.expr && (!cell.x.kind || !cell.y.kind)))
                continue;
            uint64_t key = value_hash(value_hash(hash_number(0, series), cell.x), cell.y);
            size_t position = hash_index_add(&index, key, builder->cells.count);
            if (position >= builder->cells.count)
                LIST_ADD(arena, builder->cells, cell);
            LIST_ADD(arena, builder->cells.items[position].rows, *row);
        }
    hash_index_release(&index);
    EACH(cell, builder->cells) {
        cell->shown = rows_fastest(cell->rows);
        ok = ok && dataset_estimate(builder->data, builder->plot->value.expr, cell->shown,
                                    &cell->value, error);
    }
    return ok;
}

static void note_hidden_axes(struct point_builder *builder) {
    struct arena *arena = builder->data->arena;
    group_list cells = {0};
    LIST_EXPECT(arena, cells, builder->cells.count);
    EACH(cell, builder->cells)
        LIST_ADD(arena, cells, cell->rows);
    const char *note = describe_hidden_axes(builder->data, builder->rows, cells);
    if (*note)
        LIST_ADD(arena, builder->chart->notes, note);
}

/* Returns each series' geometric mean, over the values of x at which all series have a value. */
static const struct estimate *find_means(const struct point_builder *builder) {
    struct arena *arena = builder->data->arena;
    size_t count = builder->groups.count;
    struct hash_index xs = {0};
    EACH(cell, builder->cells)
        hash_index_add(&xs, value_hash(1, cell->x), xs.count);
    struct estimate *grid = memory_new(xs.count * count, sizeof *grid),
                    *means = arena_new(arena, count, sizeof *means);
    EACH(cell, builder->cells)
        grid[hash_index_add(&xs, value_hash(1, cell->x), 0) * count + cell->series] = cell->value;
    const char *omission = mean_omission(arena, stats_geometric_means(grid, xs.count, count, means),
                                         xs.count, "groups");
    if (omission)
        LIST_ADD(arena, builder->chart->omissions, omission);
    free(grid);
    hash_index_release(&xs);
    return means;
}

static int by_shown_time(const void *a, const void *b) {
    const struct row *rows[] = {((const struct point_rows *)a)->shown,
                                ((const struct point_rows *)b)->shown};
    return rows[0] == rows[1] ? 0 : rows_fastest((row_list){rows, 2, 0}) == rows[0] ? -1 : 1;
}

/* Bars and strips need a line of text each, so only so many fit. The cells at one x stay or go
 * together, so that no series is lost. */
static void keep_fastest(struct point_builder *builder, size_t most) {
    struct arena *arena = builder->data->arena;
    size_t count = builder->cells.count, each = builder->groups.count;
    if (count <= most)
        return;
    qsort(builder->cells.items, count, sizeof(struct point_rows), by_shown_time);
    size_t failed = LIST_COUNT(cell, builder->cells, status_is_failure(cell->shown->status));
    struct hash_index xs = {0};
    LIST_KEEP(cell, builder->cells,
              hash_index_add(&xs, value_hash(1, cell->x), xs.count) <
                  (most > each ? most / each : 1));
    hash_index_release(&xs);
    failed -= LIST_COUNT(cell, builder->cells, status_is_failure(cell->shown->status));
    if (builder->cells.count < count)
        strings_format(arena, &builder->chart->omissions, "The %zu %s of %zu%s.",
                       builder->cells.count, each > 1 ? "in the fastest groups," : "fastest", count,
                       failed ? arena_format(arena, "; of the rest, %zu failed", failed) : "");
}

/* The fastest of each problem that has several cases in the figure, on whatever device. */
static row_list find_winners(const struct point_builder *builder) {
    struct arena *arena = builder->data->arena;
    row_list shown = {0}, winners = {0};
    /* Beside the time to compile or transfer, "fastest" would seem to be about that. */
    const struct expr *drawn = dataset_find_measure(builder->data, builder->plot->value.expr);
    enum column_id id = drawn ? builder->data->columns.items[drawn->slot].id : COLUMN_NONE;
    if (builder->chart->style.hides_heading || builder->chart->is_upright ||
        builder->groups.count == MAX_SERIES || id == COLUMN_COMPILE || id == COLUMN_PIPELINE ||
        id == COLUMN_UPLOAD || id == COLUMN_DOWNLOAD)
        return winners;
    EACH(cell, builder->cells)
        if (status_has_times(cell->shown->status))
            LIST_ADD(arena, shown, cell->shown);
    group_list problems = rows_group(arena, shown, row_problem);
    EACH(problem, problems)
        if (problem->count > 1)
            LIST_ADD(arena, winners, rows_fastest(*problem));
    return winners;
}

/* Names the fastest case in a note. Bars and strips need none, since they label it. */
static void note_winners(struct point_builder *builder, row_list winners) {
    const struct dataset *data = builder->data;
    struct chart *chart = builder->chart;
    if (!winners.count || (chart->kind != CHART_LINE && chart->kind != CHART_HEATMAP))
        return;
    row_list timed = rows_timed(data->arena, builder->rows);
    if (winners.count == 1 && rows_group(data->arena, timed, row_problem).count == 1)
        chart->fastest_note =
            arena_format(data->arena, "Fastest: %s (%s).",
                         describe_row(data, winners.items[0], axes_varying(data, timed)),
                         chart_time(data->arena, winners.items[0]->time.value));
    else if (chart->kind == CHART_HEATMAP)
        LIST_ADD(data->arena, chart->notes, "Outlined: the fastest of each problem.");
}

/* A number keeps its place on a line's axis, and so takes no label there. */
static struct value labelled(const struct point_builder *builder, struct value value) {
    const struct dataset *data = builder->data;
    if (!data->labels || (builder->chart->kind == CHART_LINE && value_is_number(value)))
        return value;
    const char *label = node_get_text(data->labels, value_string(data->arena, value));
    return label ? value_word(label) : value;
}

static struct estimate without_empty_interval(struct estimate value) {
    return value.low < value.high ? value : (struct estimate){value.value, NAN, NAN};
}

static void add_points(struct point_builder *builder) {
    const struct dataset *data = builder->data;
    struct chart *chart = builder->chart;
    row_list winners = find_winners(builder);
    bool is_crowded = chart->kind == CHART_LINE && builder->groups.count > MAX_LINES_WITH_INTERVALS;
    if (is_crowded)
        LIST_ADD(data->arena, chart->omissions, "Medians; there is no room for their intervals.");
    LIST_EXPECT(data->arena, chart->categories, builder->cells.count);
    for (size_t i = 0; i < builder->groups.count; i++)
        LIST_EXPECT(data->arena, chart->series.items[i].points, builder->groups.items[i].count);
    bool *has_won = arena_new(data->arena, data->results->rows.count, sizeof *has_won);
    EACH(winner, winners)
        has_won[*winner - data->results->rows.items] = true;
    EACH(cell, builder->cells) {
        const struct row *row = cell->shown;
        struct point point = point_of_row(data->arena, row, labelled(builder, cell->x),
                                          without_empty_interval(cell->value));
        if (is_crowded)
            point.value.low = point.value.high = NAN;
        point.y = labelled(builder, cell->y);
        point.is_fastest = has_won[row - data->results->rows.items];
        if (chart->kind == CHART_SAMPLES && status_has_times(row->status))
            EACH(restart, row->restarts)
                if (restart->is_counted)
                    LIST_ADD(data->arena, point.restarts, restart->times_us);
        LIST_ADD(data->arena, chart->series.items[cell->series].points, point);
        LIST_ADD(data->arena, chart->categories, point.x);
    }
    note_winners(builder, winners);
}

static void add_means(struct point_builder *builder, const struct estimate *means) {
    struct arena *arena = builder->data->arena;
    struct value name = value_word(dataset_label(builder->data, MEAN_NAME));
    LIST_ADD(arena, builder->chart->categories, name);
    for (size_t i = 0; i < builder->groups.count; i++)
        LIST_ADD(arena, builder->chart->series.items[i].points,
                 (struct point){name, .value = without_empty_interval(means[i]),
                                .case_name = MEAN_NAME});
}

/* Marks the knee on each line of a time or a rate against a parameter. */
static void mark_knees(struct point_builder *builder) {
    const struct dataset *data = builder->data;
    const struct plot *plot = builder->plot;
    if (plot->kind != CHART_LINE || builder->groups.count > CHART_COLOURS ||
        builder->chart->style.hides_heading || dataset_is_sample(data, builder->rows))
        return;
    const struct column *axis = dataset_column(data, plot->x.text);
    const struct column *drawn = dataset_column(data, plot->value.text);
    if (!axis || !axis->parameter || !drawn || !column_follows_time(drawn) ||
        drawn->id == COLUMN_SPEEDUP)
        return;
    for (size_t i = 0; i < builder->groups.count; i++) {
        const struct curve_point *knee = knee_find(data, builder->groups.items[i], axis).at;
        EACH(point, builder->chart->series.items[i].points)
            point->mark = knee && point->user_data == knee->row ? MARK_KNEE : MARK_NONE;
    }
}

bool series_gather(const struct dataset *data, const struct plot *plot, row_list rows,
                   struct chart *chart, struct error *error) {
    struct point_builder builder = {
        data, plot, rows, .groups = series_begin(data, rows, plot->by, chart), .chart = chart};
    key_list axes = axes_varying(data, rows);
    builder.case_keys = plot->row_keys.count
                            ? plot->row_keys
                            : LIST_FILTER(data->arena, axis, axes, !keys_contain(plot->by, *axis));
    if (!gather_cells(&builder, error))
        return false;
    note_hidden_axes(&builder);
    const struct estimate *means = plot->has_mean ? find_means(&builder) : NULL;
    if (plot->kind != CHART_LINE && plot->kind != CHART_HEATMAP)
        keep_fastest(&builder, plot->at.origin               ? MAX_BARS_ASKED_FOR
                               : plot->kind == CHART_SAMPLES ? MAX_STRIPS
                               : plot->has_mean              ? MAX_BARS_ASKED_FOR
                                                             : CHART_MAX_BARS);
    add_points(&builder);
    if (means)
        add_means(&builder, means);
    mark_knees(&builder);
    return true;
}
