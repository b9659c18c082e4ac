/* From a plot and its rows to a chart's points. Cases that fall on one point are reduced to the
 * fastest. */
#include <math.h>
#include <stdlib.h>

#include "analysis/findings/knee.h"
#include "analysis/table/describe.h"
#include "report/plots/series.h"

enum { MAX_STRIPS = 20 };

/* The cases that fall on one point. */
struct spot {
    struct value x, y;
    size_t series;
    row_list rows;
    const struct row *shown;
};

struct gathering {
    const struct sheet *sheet;
    const struct plot *plot;
    row_list rows;
    key_list case_keys; /* name a bar or a strip, in a plot without x */
    group_list groups;  /* the rows of each series */
    LIST(struct spot) spots;
    struct chart *chart;
};

static bool locate(const struct gathering *gathering, const struct row *row, struct spot *spot,
                   struct error *error) {
    const struct sheet *sheet = gathering->sheet;
    const struct expr *x = gathering->plot->x.expr, *y = gathering->plot->y.expr;
    if (!x)
        spot->x = value_word(describe_row(sheet, row, gathering->case_keys));
    return (!x || sheet_evaluate(sheet, x, row, row->time.value, &spot->x, error)) &&
           (!y || sheet_evaluate(sheet, y, row, row->time.value, &spot->y, error));
}

static bool gather_series(struct gathering *gathering, row_list rows, size_t series,
                          struct error *error) {
    struct arena *arena = gathering->sheet->arena;
    struct hash_index index = {0};
    bool ok = true;
    EACH(row, rows) {
        struct spot spot = {.series = series};
        ok = ok && locate(gathering, *row, &spot, error);
        if (!ok || (gathering->plot->y.expr && (!spot.x.kind || !spot.y.kind)))
            continue;
        size_t position = hash_index_add(&index, value_hash(value_hash(1, spot.x), spot.y),
                                         gathering->spots.count);
        if (position >= gathering->spots.count)
            LIST_ADD(arena, gathering->spots, spot);
        LIST_ADD(arena, gathering->spots.items[position].rows, *row);
    }
    hash_index_release(&index);
    return ok;
}

static bool gather_spots(struct gathering *gathering, struct error *error) {
    LIST_EXPECT(gathering->sheet->arena, gathering->spots, gathering->rows.count);
    for (size_t i = 0; i < gathering->groups.count; i++)
        if (!gather_series(gathering, gathering->groups.items[i], i, error))
            return false;
    EACH(spot, gathering->spots)
        spot->shown = rows_fastest(spot->rows);
    return true;
}

/* Says what the reduction hides. */
static void note_reduction(struct gathering *gathering) {
    const struct sheet *sheet = gathering->sheet;
    key_list axes = axes_varying(sheet, gathering->rows);
    string_list reduced = {0};
    size_t hidden_failures = 0;
    EACH(axis, axes)
        EACH(spot, gathering->spots)
            if (column_varies(sheet, spot->rows, *axis)) {
                LIST_ADD(sheet->arena, reduced, (*axis)->name);
                break;
            }
    EACH(spot, gathering->spots)
        EACH(row, spot->rows)
            hidden_failures += *row != spot->shown && status_is_failure((*row)->status);
    if (reduced.count)
        LIST_ADD(sheet->arena, gathering->chart->notes,
                 arena_format(sheet->arena, "Each is the fastest case over %s.",
                              strings_join(sheet->arena, reduced, ", ")));
    if (hidden_failures)
        LIST_ADD(sheet->arena, gathering->chart->notes,
                 arena_format(sheet->arena, "That hides %s.",
                              describe_count(sheet->arena, hidden_failures, "failed case")));
}

static int by_shown_time(const void *a, const void *b) {
    const struct row *rows[] = {((const struct spot *)a)->shown, ((const struct spot *)b)->shown};
    return rows[0] == rows[1] ? 0 : rows_fastest((row_list){rows, 2, 0}) == rows[0] ? -1 : 1;
}

/* Bars and strips need a line of text each, so only so many fit. */
static void keep_fastest(struct gathering *gathering, size_t most) {
    struct arena *arena = gathering->sheet->arena;
    size_t count = gathering->spots.count, failed = 0;
    if (count <= most)
        return;
    qsort(gathering->spots.items, count, sizeof(struct spot), by_shown_time);
    for (size_t i = most; i < count; i++)
        failed += status_is_failure(gathering->spots.items[i].shown->status);
    gathering->spots.count = most;
    LIST_ADD(arena, gathering->chart->notes,
             arena_format(arena, "The %zu fastest of %zu%s.", most, count,
                          failed ? arena_format(arena, "; of the rest, %zu failed", failed) : ""));
}

/* The fastest of each problem that has several cases in the figure, on whatever device. */
static row_list find_winners(const struct gathering *gathering) {
    struct arena *arena = gathering->sheet->arena;
    row_list shown = {0}, winners = {0};
    /* Beside the time to compile or transfer, "fastest" would seem to be about that. */
    const struct column *drawn = sheet_column(gathering->sheet, gathering->plot->value.text);
    if (drawn && drawn->measure >= COLUMN_COMPILE && drawn->measure <= COLUMN_DOWNLOAD)
        return winners;
    EACH(spot, gathering->spots)
        if (status_has_times(spot->shown->status))
            LIST_ADD(arena, shown, spot->shown);
    group_list problems = rows_group(arena, shown, row_problem);
    EACH(problem, problems)
        if (problem->count > 1)
            LIST_ADD(arena, winners, rows_fastest(*problem));
    return winners;
}

/* Bars and strips have the word beside them, and lines have it in their legend. */
static void note_winners(struct gathering *gathering, row_list winners) {
    const struct sheet *sheet = gathering->sheet;
    struct chart *chart = gathering->chart;
    if (!winners.count || (chart->kind != CHART_LINE && chart->kind != CHART_HEATMAP))
        return;
    row_list timed = rows_where(sheet->arena, gathering->rows, status_has_times);
    if (winners.count == 1 && rows_group(sheet->arena, timed, row_problem).count == 1)
        LIST_ADD(sheet->arena, chart->notes,
                 arena_format(sheet->arena, "Fastest: %s (%s).",
                              describe_row(sheet, winners.items[0], axes_varying(sheet, timed)),
                              chart_time(sheet->arena, winners.items[0]->time.value)));
    else if (chart->kind == CHART_HEATMAP)
        LIST_ADD(sheet->arena, chart->notes, "Outlined: the fastest of each problem.");
}

static bool evaluate_value(const struct gathering *gathering, const struct row *row,
                           struct estimate *estimate, struct error *error) {
    const struct expr *expr = gathering->plot->value.expr;
    double times[] = {row->time.value, row->time.low, row->time.high}, at[] = {NAN, NAN, NAN};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        struct value value = {0};
        /* A case without times is a gap, whatever else is known about it. */
        if (times[i] > 0 && !sheet_evaluate(gathering->sheet, expr, row, times[i], &value, error))
            return false;
        if (value.kind == VALUE_WORD)
            return error_at(error, expr->at.origin ? expr->at : gathering->plot->at,
                            "'%s' is a word, and only numbers can be drawn", value.word);
        at[i] = value_real(value);
    }
    bool has_interval = at[1] < at[2] || at[1] > at[2];
    *estimate = (struct estimate){at[0], has_interval ? fmin(at[1], at[2]) : NAN,
                                  has_interval ? fmax(at[1], at[2]) : NAN};
    return true;
}

static bool add_points(struct gathering *gathering, struct error *error) {
    const struct sheet *sheet = gathering->sheet;
    struct chart *chart = gathering->chart;
    row_list winners = find_winners(gathering);
    LIST_EXPECT(sheet->arena, chart->categories, gathering->spots.count);
    for (size_t i = 0; i < gathering->groups.count; i++)
        LIST_EXPECT(sheet->arena, chart->series.items[i].points, gathering->groups.items[i].count);
    bool *has_won = arena_new(sheet->arena, sheet->rows.count, sizeof *has_won);
    EACH(winner, winners)
        has_won[*winner - sheet->results->rows.items] = true;
    EACH(spot, gathering->spots) {
        const struct row *row = spot->shown;
        struct point point = {spot->x, spot->y, .status = row->status, .row = row,
                              .is_fastest = has_won[row - sheet->results->rows.items]};
        if (!evaluate_value(gathering, row, &point.value, error))
            return false;
        LIST_ADD(sheet->arena, chart->series.items[spot->series].points, point);
        LIST_ADD(sheet->arena, chart->categories, point.x);
    }
    note_winners(gathering, winners);
    return true;
}

/* On lines of time, or of a rate, against a setting. */
static void mark_knees(struct gathering *gathering) {
    const struct sheet *sheet = gathering->sheet;
    const struct plot *plot = gathering->plot;
    if (plot->kind != CHART_LINE || gathering->groups.count > CHART_COLOURS ||
        sheet_is_sample(sheet, gathering->rows))
        return;
    const struct column *axis = sheet_column(sheet, plot->x.text);
    const struct column *drawn = sheet_column(sheet, plot->value.text);
    if (!axis || !axis->setting || !drawn || !column_follows_time(drawn))
        return;
    for (size_t i = 0; i < gathering->groups.count; i++) {
        const struct level *knee = knee_find(sheet, gathering->groups.items[i], axis).at;
        EACH(point, gathering->chart->series.items[i].points)
            point->is_knee = knee && point->row == knee->row;
    }
}

bool series_gather(const struct sheet *sheet, const struct plot *plot, row_list rows,
                   struct chart *chart, struct error *error) {
    struct gathering gathering = {
        sheet, plot, rows, .groups = series_begin(sheet, rows, plot->by, chart), .chart = chart};
    key_list axes = axes_varying(sheet, rows);
    EACH(axis, axes)
        if (!keys_contain(plot->by, *axis))
            LIST_ADD(sheet->arena, gathering.case_keys, *axis);
    if (!gather_spots(&gathering, error))
        return false;
    note_reduction(&gathering);
    if (plot->kind != CHART_LINE && plot->kind != CHART_HEATMAP)
        keep_fastest(&gathering, plot->kind == CHART_SAMPLES ? MAX_STRIPS : CHART_MAX_BARS);
    if (!add_points(&gathering, error))
        return false;
    mark_knees(&gathering);
    return true;
}
