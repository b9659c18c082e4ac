#include "report/history.h"

#include "analysis/dataset/combine.h"
#include "analysis/dataset/describe.h"
#include "analysis/history.h"
#include "base/units.h"
#include "report/plots/series.h"

enum { MAX_CHANGES_LISTED = 200 };

static uint64_t experiment_of(const struct row *row) {
    return value_hash(0, row->summary.parameters[PARAMETER_EXPERIMENT]);
}

/* A run's number, with its commit if the runs have several, or else with its date. */
static value_list run_names(const struct dataset *data, row_list rows, group_list runs) {
    bool names_commits = column_varies(data, rows, dataset_column(data, "commit"));
    value_list names = {arena_new(data->arena, runs.count, sizeof(struct value)), 0, runs.count};
    EACH(run, runs) {
        const struct value *own = run->items[0]->summary.parameters;
        const char *name =
            value_string(data->arena, own[names_commits ? PARAMETER_COMMIT : PARAMETER_STARTED]);
        const char *numbered =
            arena_format(data->arena, "%.*s #%zu", names_commits ? 7 : 10, name, names.count + 1);
        names.items[names.count++] = value_word(numbered);
    }
    return names;
}

/* The axes that tell lines apart, and that stay the same along each. */
static key_list line_keys(const struct dataset *data, const struct history *history) {
    row_list firsts = {0};
    EACH(line, history->lines)
        LIST_ADD(data->arena, firsts, line->points.items[0].row);
    key_list keys = axes_varying(data, firsts);
    LIST_KEEP(key, keys, *key != dataset_column(data, "run"));
    EACH(line, history->lines)
        EACH(point, line->points)
            LIST_KEEP(key, keys,
                      value_equal(dataset_cell(data, point->row, *key),
                                  dataset_cell(data, line->points.items[0].row, *key)));
    return keys;
}

static void add_line(const struct dataset *data, const struct history_line *line, key_list keys,
                     struct chart *chart) {
    struct series series = {describe_row(data, line->points.items[0].row, keys),
                            .colour = chart->series.count};
    EACH(each, line->points) {
        struct point point = point_of_row(data->arena, each->row,
                                          chart->categories.items[each->run], each->row->time);
        point.mark = each->change == CHANGE_SLOWER   ? MARK_SLOWER
                     : each->change == CHANGE_FASTER ? MARK_FASTER
                                                     : MARK_NONE;
        LIST_ADD(data->arena, series.points, point);
    }
    EACH(each, line->failures)
        LIST_ADD(data->arena, series.points,
                 point_of_row(data->arena, each->row, chart->categories.items[each->run],
                              each->row->time));
    LIST_ADD(data->arena, chart->series, series);
}

/* Lines with changes come first, while the colours last. */
static void fill_chart(const struct dataset *data, const struct history *history, key_list keys,
                       struct chart *chart) {
    for (int has_changes = 1; has_changes >= 0; has_changes--)
        EACH(line, history->lines)
            if ((line->change_count > 0) == has_changes && chart->series.count < CHART_COLOURS)
                add_line(data, line, keys, chart);
    if (chart->series.count < history->lines.count)
        strings_format(data->arena, &chart->omissions,
                       "%zu of %zu cases, those that changed first.", chart->series.count,
                       history->lines.count);
    LIST_ADD(data->arena, chart->notes, "A ring marks a change of over 5%, beyond the intervals.");
}

static void add_change(const struct dataset *data, const struct history_point *point, key_list keys,
                       value_list names, struct table *table) {
    const struct row *row = point->row;
    table_add_row(table, point->change == CHANGE_FASTER ? TONE_GOOD : TONE_BAD, false)
        ->shows_intervals = true;
    table_add_number(table, names.items[point->run].word, (double)point->run);
    table_add_text(table, describe_row(data, row, keys));
    if (point->starts_failing) {
        table_add_text(table, status_names[row->status]);
        while (table->rows.items[table->rows.count - 1].cells.count < table->columns.count)
            table_add_text(table, "");
        return;
    }
    table_add_text(table, change_names[point->change]);
    table_add_number(table, units_time(row->time.value).text, row->time.value);
    struct cell *ratio =
        table_add_number(table, units_number(point->ratio.value).text, point->ratio.value);
    ratio->low = arena_string(table->arena, units_number(point->ratio.low).text);
    ratio->high = arena_string(table->arena, units_number(point->ratio.high).text);
    table_add_number(table, arena_format(table->arena, "#%zu", point->other_run + 1),
                     (double)point->other_run);
}

static void add_changes(const struct dataset *data, const struct history *history, key_list keys,
                        value_list names, struct document *document) {
    static const char *const headings[] = {"run", "case", "change", "time", "ratio", "to run"};
    struct arena *arena = document->arena;
    struct table table = {.arena = arena};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_add_column(&table, headings[i], i > 2);
    EACH(line, history->lines) {
        EACH(point, line->points)
            if (point->change != CHANGE_SAME && count++ < MAX_CHANGES_LISTED)
                add_change(data, point, keys, names, &table);
        EACH(point, line->failures)
            if (point->starts_failing && count++ < MAX_CHANGES_LISTED)
                add_change(data, point, keys, names, &table);
    }
    document_add_table(document, table);
    document_add(document, BLOCK_NOTE, "%s in %s%s.", describe_count(arena, count, "change"),
                 describe_count(arena, names.count, "run"),
                 count > table.rows.count ? ", not all of them listed" : "");
}

void histories_add(const struct dataset *data, struct style style, chart_list *charts,
                   struct document *document) {
    group_list experiments = rows_group(data->arena, data->rows, experiment_of);
    EACH(rows, experiments) {
        struct history history = history_of(data, *rows);
        if (history.runs.count < 2 || !history.lines.count)
            continue;
        const char *name = rows->items[0]->summary.parameters[PARAMETER_EXPERIMENT].word;
        key_list keys = line_keys(data, &history);
        struct chart chart = {CHART_LINE,
                              arena_format(data->arena, "history %s", name),
                              arena_format(data->arena, "History of %s", name),
                              describe_devices(data, *rows),
                              .x.label = "run",
                              .value = quantity_of_measure(data, COLUMN_TIME).dimension,
                              .categories = run_names(data, *rows, history.runs),
                              .style = style};
        fill_chart(data, &history, keys, &chart);
        chart_add(data->arena, charts, chart);
        document_add(document, BLOCK_HEADING, "%s", chart.title);
        add_changes(data, &history, keys, chart.categories, document);
    }
}
