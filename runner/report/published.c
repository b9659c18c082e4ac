/* Published figures beside measured ones, as a table and as a chart. */
#include <math.h>

#include "analysis/published/published.h"
#include "analysis/table/describe.h"
#include "base/units.h"
#include "report/plots/series.h"

enum { GREY = CHART_COLOURS - 1 };

static const char *their_name(const struct published *published) {
    return published->device ? published->device : "published";
}

const char *encounter_unmatched(struct arena *arena, const struct encounter *encounter) {
    const struct published_table *table = &encounter->published->table;
    const struct published_row *first = NULL;
    size_t count = 0;
    EACH(pairing, encounter->pairings)
        if (!pairing->row && !count++)
            first = pairing->theirs;
    if (!first)
        return NULL;
    return arena_format(arena, "no case matches %zu of %s, such as line %u (%s)", count,
                        describe_count(arena, table->rows.count, "row"), first->line,
                        published_row_name(arena, table, first, table->keys));
}

static const char *remark_on(struct arena *arena, const struct encounter *encounter,
                             const struct pairing *pairing) {
    static const char *const of_order[] = {"in order", "out of order", "inconclusive", ""};
    static const char *const of_size[] = {"agrees", "differs", "inconclusive", ""};
    if (pairing->theirs->excluded)
        return arena_format(arena, "excluded: %s", pairing->theirs->excluded);
    return (encounter->published->match == MATCH_ORDER ? of_order : of_size)[pairing->verdict];
}

static void add_pairing(const struct sheet *sheet, const struct encounter *encounter,
                        const struct pairing *pairing, struct table *table) {
    static const enum tone tones[] = {TONE_PLAIN, TONE_BAD, TONE_DOUBTFUL, TONE_PLAIN};
    struct arena *arena = sheet->arena;
    const struct published_table *source = &encounter->published->table;
    const struct published_row *theirs = pairing->theirs;
    table_add_row(table, pairing_is_judged(pairing) ? tones[pairing->verdict] : TONE_QUIET, false);
    for (size_t i = 0; i < source->keys.count; i++)
        table_add_number(table, value_string(arena, theirs->settings[i]),
                         value_real(theirs->settings[i]));
    table_add_number(table, describe_measure(arena, source->measure, theirs->figure),
                     theirs->figure);
    const char *ours = describe_measure(arena, source->measure, pairing->ours.value);
    if (!pairing->pick.row)
        ours = pairing->row ? status_names[pairing->row->status] : "no such case";
    table_add_number(table, ours, pairing->ours.value);
    double ratio = pairing->ratio.value;
    table_add_number(table, isnan(ratio) ? "" : units_number(ratio).text, ratio);
    table_add_text(table, remark_on(arena, encounter, pairing));
    table_add_text(
        table, describe_row(sheet, pairing->row, axes_varying(sheet, pairing->pick.candidates)));
}

void encounter_tabulate(const struct sheet *sheet, const struct encounter *encounter,
                        struct document *document) {
    const struct published *published = encounter->published;

    struct table table = {.arena = sheet->arena};
    for (size_t i = 0; i < published->table.keys.count; i++)
        table_add_column(&table, published->table.keys.items[i]->name,
                         value_is_number(published->table.rows.items[0].settings[i]));
    table_add_column(&table, their_name(published), true);
    table_add_column(&table, "measured", true);
    table_add_column(&table, published_is_relative(published) ? "relative ratio" : "ratio", true);
    table_add_column(&table, "verdict", false);
    table_add_column(&table, "fastest case", false);
    EACH(pairing, encounter->pairings)
        add_pairing(sheet, encounter, pairing, &table);
    document_add_table(document, table);
    if (published_is_relative(published) && encounter->rows.count)
        document_add(document, BLOCK_NOTE,
                     "The ratio is measured over published, after each is divided by the geometric "
                     "mean of its own column.");
}

/* The rows that can be drawn, with a case standing in for each so that they can be grouped. */
static row_list drawn_rows(struct arena *arena, const struct encounter *encounter) {
    row_list rows = {0};
    EACH(pairing, encounter->pairings)
        if (pairing->row && !pairing->theirs->excluded)
            LIST_ADD(arena, rows, pairing->row);
    return rows;
}

/* The numeric key with most values, and of those an axis; NULL if none has enough for a line. */
static const struct column *key_for_x(const struct sheet *sheet, key_list keys, row_list rows) {
    const struct column *x = NULL;
    size_t most = 3;
    EACH(key, keys) {
        value_list values = column_values(sheet, rows, *key);
        if (values.count >= most + (x && !(*key)->setting->axis) &&
            value_is_number(values.items[values.count - 1]))
            x = *key, most = values.count;
    }
    return x;
}

/* `pair` is the measured series, followed by the published. */
static void add_points(struct arena *arena, struct chart *chart, struct series *pair,
                       struct value x, const struct encounter *encounter,
                       const struct pairing *pairing) {
    struct estimate ours = pairing->ours;
    double mean = encounter->our_mean, theirs = pairing->theirs->figure / encounter->their_mean;
    LIST_ADD(arena, pair[0].points,
             (struct point){x, .value = {ours.value / mean, ours.low / mean, ours.high / mean},
                            .status = pairing->row->status, .row = pairing->row});
    LIST_ADD(arena, pair[1].points, (struct point){x, .value = {theirs, NAN, NAN}});
    LIST_ADD(arena, chart->categories, x);
}

static void add_lines(const struct sheet *sheet, const struct encounter *encounter,
                      const struct column *x, struct chart *chart) {
    struct arena *arena = sheet->arena;
    const struct published_table *table = &encounter->published->table;
    row_list rows = drawn_rows(arena, encounter);
    key_list by = {0};
    EACH(key, table->keys)
        if (!keys_determine(sheet, rows, (key_list){&x, 1, 0}, *key))
            LIST_ADD(arena, by, *key);
    string_list names = {0};
    EACH(pairing, encounter->pairings) {
        if (!pairing->row || pairing->theirs->excluded)
            continue;
        const char *name =
            by.count ? published_row_name(arena, table, pairing->theirs, by) : "measured";
        size_t position = 0;
        while (position < names.count && !string_equal(names.items[position], name))
            position++;
        if (position == names.count) {
            size_t colour = series_colour(sheet, by, pairing->row, names.count);
            LIST_ADD(arena, chart->series, (struct series){name, .colour = colour});
            LIST_ADD(arena, chart->series,
                     (struct series){by.count ? "" : their_name(encounter->published),
                                     by.count ? colour : GREY, .stroke = STROKE_PUBLISHED});
            LIST_ADD(arena, names, name);
        }
        add_points(arena, chart, &chart->series.items[2 * position],
                   sheet_cell(sheet, pairing->row, x), encounter, pairing);
    }
    chart->x = quantity_of(sheet, x).dimension;
    if (by.count)
        LIST_ADD(
            arena, chart->notes,
            arena_format(arena, "Solid: measured. Dashed: %s.", their_name(encounter->published)));
}

static void add_bars(struct arena *arena, const struct encounter *encounter, struct chart *chart) {
    const struct published_table *table = &encounter->published->table;
    LIST_ADD(arena, chart->series, (struct series){"measured", .colour = 0});
    LIST_ADD(arena, chart->series,
             (struct series){their_name(encounter->published), GREY, .stroke = STROKE_PUBLISHED});
    EACH(pairing, encounter->pairings) {
        if (!pairing->row || pairing->theirs->excluded)
            continue;
        if (chart->categories.count == CHART_MAX_BARS / 2) {
            LIST_ADD(arena, chart->notes, "The table has more rows.");
            return;
        }
        add_points(arena, chart, chart->series.items,
                   value_word(published_row_name(arena, table, pairing->theirs, table->keys)),
                   encounter, pairing);
    }
}

void encounter_chart(const struct sheet *sheet, const struct encounter *encounter,
                     chart_list *charts) {
    struct arena *arena = sheet->arena;
    const struct published *published = encounter->published;
    row_list rows = drawn_rows(arena, encounter);
    bool has_figures = false;
    EACH(pairing, encounter->pairings)
        has_figures |= pairing_is_judged(pairing);
    if (!has_figures)
        return;
    const struct column *x = key_for_x(sheet, published->table.keys, rows);
    struct chart chart = {
        x ? CHART_LINE : CHART_BAR,
        arena_format(arena, "%s %s", published->name, encounter->group),
        arena_format(arena, "Measured beside %s",
                     published->device ? published->device : published->name),
        describe_devices(sheet, rows),
        .value = dimension_of(arena, published->table.measure),
    };
    if (published_is_relative(published))
        chart.value = (struct dimension){published->table.measure == COLUMN_TIME
                                             ? "time, over its geometric mean"
                                             : "rate, over its geometric mean",
                                         .scaling = x ? SCALING_LOG : SCALING_LINEAR};
    if (x)
        add_lines(sheet, encounter, x, &chart);
    else
        add_bars(arena, encounter, &chart);
    if (published->source)
        LIST_ADD(arena, chart.notes, arena_format(arena, "Source: %s.", published->source));
    chart_add(arena, charts, chart);
}
