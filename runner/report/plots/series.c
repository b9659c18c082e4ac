#include "report/plots/series.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/dataset/describe.h"
#include "analysis/findings/axis_curve.h"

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

struct ordering {
    const struct dataset *data;
    const struct column *key;
};

static int by_key(const void *a, const void *b, void *context) {
    const struct ordering *ordering = context;
    const struct row *p = ((const row_list *)a)->items[0], *q = ((const row_list *)b)->items[0];
    struct value x = dataset_cell(ordering->data, p, ordering->key),
                 y = dataset_cell(ordering->data, q, ordering->key);
    if (value_is_number(x) != value_is_number(y))
        return value_is_number(y) - value_is_number(x);
    return value_is_number(x) ? value_order(x, y) : (p > q) - (p < q);
}

static const char *name_of(const struct dataset *data, row_list rows, row_list group, key_list by) {
    const char *name =
        by.count == 1 ? value_string(data->arena, dataset_cell(data, group.items[0], by.items[0]))
                      : describe_row(data, group.items[0], by);
    bool applies = *name || !by.count;
    return applies ? name : describe_rows(data, group, axes_varying(data, rows));
}

group_list series_begin(const struct dataset *data, row_list rows, key_list by,
                        struct chart *chart) {
    group_list groups = dataset_group(data, rows, by);
    if (by.count == 1) {
        qsort_r(groups.items, groups.count, sizeof *groups.items, by_key,
                &(struct ordering){data, by.items[0]});
        chart->legend_title = by.items[0]->name;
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

enum { MAX_STRIPS = 20 };

/* The cases that fall on one point. The chart shows the fastest of them. */
struct point_rows {
    struct value x, y;
    size_t series;
    row_list rows;
    const struct row *shown;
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
        cell->x = value_word(describe_row(data, row, builder->case_keys));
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
    EACH(cell, builder->cells)
        cell->shown = rows_fastest(cell->rows);
    return ok;
}

/* Notes which axes and failures are hidden behind the fastest case of each point. */
static void note_reduction(struct point_builder *builder) {
    const struct dataset *data = builder->data;
    key_list axes = axes_varying(data, builder->rows);
    string_list reduced = {0};
    size_t hidden_failures = 0;
    EACH(axis, axes)
        if (LIST_ANY(cell, builder->cells, column_varies(data, cell->rows, *axis)))
            LIST_ADD(data->arena, reduced, (*axis)->name);
    EACH(cell, builder->cells)
        EACH(row, cell->rows)
            hidden_failures += *row != cell->shown && status_is_failure((*row)->status);
    if (reduced.count)
        strings_format(data->arena, &builder->chart->notes, "Each is the fastest case over %s.",
                       strings_join(data->arena, reduced, ", "));
    if (hidden_failures)
        strings_format(data->arena, &builder->chart->notes, "That hides %s.",
                       describe_count(data->arena, hidden_failures, "failed case"));
}

static int by_shown_time(const void *a, const void *b) {
    const struct row *rows[] = {((const struct point_rows *)a)->shown,
                                ((const struct point_rows *)b)->shown};
    return rows[0] == rows[1] ? 0 : rows_fastest((row_list){rows, 2, 0}) == rows[0] ? -1 : 1;
}

/* Bars and strips need a line of text each, so only so many fit. */
static void keep_fastest(struct point_builder *builder, size_t most) {
    struct arena *arena = builder->data->arena;
    size_t count = builder->cells.count, failed = 0;
    if (count <= most)
        return;
    qsort(builder->cells.items, count, sizeof(struct point_rows), by_shown_time);
    for (size_t i = most; i < count; i++)
        failed += status_is_failure(builder->cells.items[i].shown->status);
    builder->cells.count = most;
    strings_format(arena, &builder->chart->notes, "The %zu fastest of %zu%s.", most, count,
                   failed ? arena_format(arena, "; of the rest, %zu failed", failed) : "");
}

/* The fastest of each problem that has several cases in the figure, on whatever device. */
static row_list find_winners(const struct point_builder *builder) {
    struct arena *arena = builder->data->arena;
    row_list shown = {0}, winners = {0};
    /* Beside the time to compile or transfer, "fastest" would seem to be about that. */
    const struct column *drawn = dataset_column(builder->data, builder->plot->value.text);
    enum column_id id = drawn ? drawn->id : COLUMN_NONE;
    if (id == COLUMN_COMPILE || id == COLUMN_UPLOAD || id == COLUMN_DOWNLOAD)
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
        strings_format(data->arena, &chart->notes, "Fastest: %s (%s).",
                       describe_row(data, winners.items[0], axes_varying(data, timed)),
                       chart_time(data->arena, winners.items[0]->time.value));
    else if (chart->kind == CHART_HEATMAP)
        LIST_ADD(data->arena, chart->notes, "Outlined: the fastest of each problem.");
}

static bool evaluate_value(const struct point_builder *builder, const struct row *row,
                           struct estimate *estimate, struct error *error) {
    const struct expr *expr = builder->plot->value.expr;
    double times[] = {row->time.value, row->time.low, row->time.high}, at[] = {NAN, NAN, NAN};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        struct value value = {0};
        /* A case without times is a gap, whatever else is known about it. */
        if (times[i] > 0 && !dataset_evaluate(builder->data, expr, row, times[i], &value, error))
            return false;
        if (value.kind == VALUE_WORD)
            return error_at(error, expr->at.origin ? expr->at : builder->plot->at,
                            "'%s' is a word, and only numbers can be drawn", value.word);
        at[i] = value_real(value);
    }
    bool has_interval = at[1] < at[2] || at[1] > at[2];
    *estimate = (struct estimate){at[0], has_interval ? fmin(at[1], at[2]) : NAN,
                                  has_interval ? fmax(at[1], at[2]) : NAN};
    return true;
}

static bool add_points(struct point_builder *builder, struct error *error) {
    const struct dataset *data = builder->data;
    struct chart *chart = builder->chart;
    row_list winners = find_winners(builder);
    LIST_EXPECT(data->arena, chart->categories, builder->cells.count);
    for (size_t i = 0; i < builder->groups.count; i++)
        LIST_EXPECT(data->arena, chart->series.items[i].points, builder->groups.items[i].count);
    bool *has_won = arena_new(data->arena, data->rows.count, sizeof *has_won);
    EACH(winner, winners)
        has_won[*winner - data->results->rows.items] = true;
    EACH(cell, builder->cells) {
        const struct row *row = cell->shown;
        struct estimate value;
        if (!evaluate_value(builder, row, &value, error))
            return false;
        struct point point = point_of_row(data->arena, row, cell->x, value);
        point.y = cell->y;
        point.is_fastest = has_won[row - data->results->rows.items];
        if (chart->kind == CHART_SAMPLES && status_has_times(row->status))
            EACH(restart, row->restarts)
                if (restart->is_counted)
                    LIST_ADD(data->arena, point.restarts, restart->times_us);
        LIST_ADD(data->arena, chart->series.items[cell->series].points, point);
        LIST_ADD(data->arena, chart->categories, point.x);
    }
    note_winners(builder, winners);
    return true;
}

/* Marks the knee on each line of a time or a rate against a parameter. */
static void mark_knees(struct point_builder *builder) {
    const struct dataset *data = builder->data;
    const struct plot *plot = builder->plot;
    if (plot->kind != CHART_LINE || builder->groups.count > CHART_COLOURS ||
        dataset_is_sample(data, builder->rows))
        return;
    const struct column *axis = dataset_column(data, plot->x.text);
    const struct column *drawn = dataset_column(data, plot->value.text);
    if (!axis || !axis->parameter || !drawn || !column_follows_time(drawn))
        return;
    for (size_t i = 0; i < builder->groups.count; i++) {
        const struct curve_point *knee = knee_find(data, builder->groups.items[i], axis).at;
        EACH(point, builder->chart->series.items[i].points)
            point->is_knee = knee && point->user_data == knee->row;
    }
}

bool series_gather(const struct dataset *data, const struct plot *plot, row_list rows,
                   struct chart *chart, struct error *error) {
    struct point_builder builder = {
        data, plot, rows, .groups = series_begin(data, rows, plot->by, chart), .chart = chart};
    builder.case_keys = axes_varying(data, rows);
    LIST_KEEP(axis, builder.case_keys, !keys_contain(plot->by, *axis));
    if (!gather_cells(&builder, error))
        return false;
    note_reduction(&builder);
    if (plot->kind != CHART_LINE && plot->kind != CHART_HEATMAP)
        keep_fastest(&builder, plot->kind == CHART_SAMPLES ? MAX_STRIPS : CHART_MAX_BARS);
    if (!add_points(&builder, error))
        return false;
    mark_knees(&builder);
    return true;
}
