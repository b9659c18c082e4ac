#include "report/published.h"

#include <math.h>

#include "analysis/dataset/describe.h"
#include "base/units.h"
#include "report/plots/series.h"

enum { GREY = CHART_COLOURS - 1 };

static const char *their_name(const struct published *published) {
    return published->device ? published->device : "published";
}

/* A note on the rows that match no case, or NULL if all do. */
static const char *describe_unmatched(struct arena *arena, const struct published_match *match) {
    const struct published_table *table = &match->published->table;
    const struct matched_row *first = LIST_FIND(pair, match->pairs, !pair->row);
    if (!first)
        return table->skip_reason;
    return arena_format(arena, "no case matches %zu of %s, such as line %u (%s)",
                        match->pairs.count - match->rows.count,
                        describe_count(arena, table->rows.count, "row"), first->theirs->line,
                        published_row_name(arena, table, first->theirs, table->keys));
}

static const char *remark_on(struct arena *arena, const struct published_match *match,
                             const struct matched_row *pair) {
    static const char *const of_order[] = {"in order", "out of order", "inconclusive", ""};
    static const char *const of_size[] = {"agrees", "differs", "inconclusive", ""};
    if (pair->theirs->excluded)
        return arena_format(arena, "excluded: %s", pair->theirs->excluded);
    return (match->published->rule == MATCH_ORDER ? of_order : of_size)[pair->verdict];
}

static void add_pair(const struct dataset *data, const struct published_match *match,
                     const struct matched_row *pair, struct table *table) {
    static const enum tone tones[] = {TONE_PLAIN, TONE_BAD, TONE_DOUBTFUL, TONE_PLAIN};
    struct arena *arena = data->arena;
    const struct published_table *source = &match->published->table;
    const struct published_row *theirs = pair->theirs;
    table_add_row(table, matched_row_is_judged(pair) ? tones[pair->verdict] : TONE_QUIET, false);
    for (size_t i = 0; i < source->keys.count; i++)
        table_add_number(table, value_string(arena, theirs->settings[i]),
                         value_real(theirs->settings[i]));
    table_add_number(table, describe_measure(arena, source->measure, theirs->figure),
                     theirs->figure);
    const char *ours = describe_measure(arena, source->measure, pair->ours.value);
    if (!pair->pick.row)
        ours = pair->row ? status_names[pair->row->status] : "no such case";
    table_add_number(table, ours, pair->ours.value);
    double ratio = pair->ratio.value;
    table_add_number(table, isnan(ratio) ? "" : units_number(ratio).text, ratio);
    table_add_text(table, remark_on(arena, match, pair));
    table_add_text(table, describe_row(data, pair->row, axes_varying(data, pair->pick.candidates)));
}

static void add_table(const struct dataset *data, const struct published_match *match,
                      struct document *document) {
    const struct published *published = match->published;
    struct table table = {.arena = data->arena};
    for (size_t i = 0; i < published->table.keys.count; i++)
        table_add_column(&table, published->table.keys.items[i]->name,
                         value_is_number(published->table.rows.items[0].settings[i]));
    table_add_column(&table, their_name(published), true);
    table_add_column(&table, "measured", true);
    table_add_column(&table, published_is_relative(published) ? "relative ratio" : "ratio", true);
    table_add_column(&table, "verdict", false);
    table_add_column(&table, "fastest case", false);
    EACH(pair, match->pairs)
        add_pair(data, match, pair, &table);
    document_add_table(document, table);
    if (published->is_of_minimums)
        document_add(document, BLOCK_NOTE, "The measured numbers are from the fastest samples.");
    if (published_is_relative(published) && match->rows.count)
        document_add(document, BLOCK_NOTE,
                     "The ratio is measured over published, after each is divided by the geometric "
                     "mean of its own column.");
}

static const char *match_name(struct arena *arena, const struct published_match *match) {
    return arena_format(arena, "%s%s%s", match->published->name, *match->group ? " beside " : "",
                        match->group);
}

void published_add_section(const struct dataset *data, const struct published_match *match,
                           struct document *document) {
    const char *unmatched = describe_unmatched(data->arena, match);
    document_add(document, BLOCK_HEADING, "Published: %s", match_name(data->arena, match));
    if (match->published->source)
        document_add(document, BLOCK_PARAGRAPH, "Source: %s", match->published->source);
    add_table(data, match, document);
    if (unmatched)
        document_add(document, BLOCK_NOTE, "Note: %s.", unmatched);
}

void published_add_notes(published_matches matches, struct document *document) {
    struct arena *arena = document->arena;
    string_list notes = {0};
    EACH(match, matches) {
        const struct row *fastest = rows_fastest(match->rows);
        bool is_absent = fastest && fastest->status == STATUS_SKIPPED;
        const char *unmatched = is_absent ? NULL : describe_unmatched(arena, match);
        if (unmatched)
            strings_format(arena, &notes, "%s: %s", match_name(arena, match), unmatched);
    }
    document_add_notes(document, "Published tables", notes);
}

static bool is_drawn(const struct matched_row *pair) {
    return pair->row && !pair->theirs->excluded;
}

/* The numeric key with most values, preferably an axis. NULL if none has enough for a line. */
static const struct column *key_for_x(const struct dataset *data, key_list keys, row_list rows) {
    const struct column *x = NULL;
    size_t most = 3;
    EACH(key, keys) {
        value_list values = column_values(data, rows, *key);
        if (values.count >= most + (x && !(*key)->parameter->axis) &&
            value_is_number(values.items[values.count - 1]))
            x = *key, most = values.count;
    }
    return x;
}

/* `series` points to the measured series, which the published one follows. */
static void add_points(struct arena *arena, struct chart *chart, struct series *series,
                       struct value x, const struct published_match *match,
                       const struct matched_row *pair) {
    struct estimate ours = pair->ours;
    double mean = match->our_mean, theirs = pair->theirs->figure / match->their_mean;
    LIST_ADD(arena, series[0].points,
             point_of_row(arena, pair->row, x,
                          (struct estimate){ours.value / mean, ours.low / mean, ours.high / mean}));
    LIST_ADD(arena, series[1].points, (struct point){x, .value = {theirs, NAN, NAN}});
    LIST_ADD(arena, chart->categories, x);
}

static void add_lines(const struct dataset *data, const struct published_match *match,
                      row_list rows, const struct column *x, struct chart *chart) {
    struct arena *arena = data->arena;
    const struct published_table *table = &match->published->table;
    key_list by = LIST_FILTER(arena, key, table->keys,
                              !keys_determine(data, rows, (key_list){&x, 1, 0}, *key));
    string_list names = {0};
    EACH(pair, match->pairs) {
        if (!is_drawn(pair))
            continue;
        const char *name =
            by.count ? published_row_name(arena, table, pair->theirs, by) : "measured";
        if (strings_find(names, name) < 0) {
            size_t colour = series_colour(data, by, pair->row, names.count);
            LIST_ADD(arena, chart->series, (struct series){name, .colour = colour});
            LIST_ADD(arena, chart->series,
                     (struct series){by.count ? "" : their_name(match->published),
                                     by.count ? colour : GREY, .stroke = STROKE_PUBLISHED});
            LIST_ADD(arena, names, name);
        }
        add_points(arena, chart, &chart->series.items[2 * (size_t)strings_find(names, name)],
                   dataset_cell(data, pair->row, x), match, pair);
    }
    chart->x = quantity_of(data, x).dimension;
    if (by.count)
        strings_format(arena, &chart->notes, "Solid: measured. Dashed: %s.",
                       their_name(match->published));
}

static void add_bars(struct arena *arena, const struct published_match *match,
                     struct chart *chart) {
    const struct published_table *table = &match->published->table;
    LIST_ADD(arena, chart->series, (struct series){"measured", .colour = 0});
    LIST_ADD(arena, chart->series,
             (struct series){their_name(match->published), GREY, .stroke = STROKE_PUBLISHED});
    EACH(pair, match->pairs) {
        if (!is_drawn(pair))
            continue;
        if (chart->categories.count == MAX_BARS_ASKED_FOR / 2) {
            LIST_ADD(arena, chart->omissions, "The table has more rows.");
            return;
        }
        add_points(arena, chart, chart->series.items,
                   value_word(published_row_name(arena, table, pair->theirs, table->keys)), match,
                   pair);
    }
}

void published_add_chart(const struct dataset *data, const struct published_match *match,
                         struct style style, chart_list *charts) {
    struct arena *arena = data->arena;
    const struct published *published = match->published;
    if (!LIST_ANY(pair, match->pairs, matched_row_is_judged(pair)))
        return;
    row_list rows = {0};
    EACH(pair, match->pairs)
        if (is_drawn(pair))
            LIST_ADD(arena, rows, pair->row);
    const struct column *x = key_for_x(data, published->table.keys, rows);
    struct chart chart = {
        x ? CHART_LINE : CHART_BAR,
        arena_format(arena, "%s %s", published->name, match->group),
        arena_format(arena, "Measured beside %s",
                     published->device ? published->device : published->name),
        describe_devices(data, rows),
        .value = quantity_of_measure(data, published->table.measure).dimension,
        .style = style,
    };
    if (published_is_relative(published))
        chart.value = (struct dimension){
            arena_format(arena, "%s, over its geometric mean",
                         quantity_of_measure(data, published->table.measure).name),
            .scaling = x ? SCALING_LOG : SCALING_LINEAR};
    if (published->is_of_minimums)
        chart.interval_note = "The fastest samples, with intervals.";
    if (x)
        add_lines(data, match, rows, x, &chart);
    else
        add_bars(arena, match, &chart);
    if (published->source)
        strings_format(arena, &chart.notes, "Source: %s.", published->source);
    chart_add(arena, charts, chart);
}
