#include "report/cases.h"

#include <math.h>

#include "base/units.h"
#include "report/describe.h"

enum { MOST_ROWS_ON_A_PAGE = 10000, MOST_OF_ONE_CONTEST = 12 };

static const enum measure rates[] = {MEASURE_GB_PER_S, MEASURE_GFLOP_PER_S, MEASURE_ITEMS_PER_S};

static bool is_numeric(const struct sheet *sheet, const struct column *column) {
    EACH(row, sheet->rows)
        if (value_is_number(sheet_cell(sheet, *row, column)))
            return true;
    return false;
}

void cases_add_key_columns(const struct sheet *sheet, key_list keys, struct table *table) {
    EACH(key, keys)
        table_add_column(table, (*key)->name, is_numeric(sheet, *key));
}

void cases_add_key_cells(const struct sheet *sheet, const struct row *row, key_list keys,
                         struct table *table) {
    EACH(key, keys) {
        struct value cell = sheet_cell(sheet, row, *key);
        bool is_measured = cell.kind == VALUE_REAL && !(*key)->setting;
        table_add_number(
            table, is_measured ? units_number(cell.real).text : value_string(sheet->arena, cell),
            value_real(cell));
    }
}

static void add_time_columns(struct table *table) {
    table_add_column(table, "time", true);
    table_add_column(table, "95% interval", true);
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        table_add_column(table, measures[rates[i]].unit, true);
}

/* Items come by the billion, and are read more easily as 12.3 G. */
static const char *rate_text(struct arena *arena, enum measure measure, double rate) {
    static const char *const prefixes[] = {"", " k", " M", " G", " T"};
    size_t step = 0;
    for (; measure == MEASURE_ITEMS_PER_S && rate >= 999.5 && step + 1 < COUNT_OF(prefixes); step++)
        rate /= 1000;
    return isnan(rate) ? "" : arena_format(arena, "%s%s", units_number(rate).text, prefixes[step]);
}

static void add_time_cells(const struct row *row, struct table *table) {
    struct estimate time = row->time;
    table_add_number(table, describe_measure(table->arena, MEASURE_TIME, time.value), time.value);
    table_add_number(table, describe_interval(table->arena, time), time.low);
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        double rate = measure_at(rates[i], row, time.value);
        table_add_number(table, rate_text(table->arena, rates[i], rate), rate);
    }
}

static bool contains(row_list rows, const struct row *row) {
    EACH(each, rows)
        if (*each == row)
            return true;
    return false;
}

/* The top of a ranking is often one variant many times over, so each kind gets a place first. */
static row_list choose_rows(const struct sheet *sheet, row_list rivals, key_list kinds,
                            size_t most) {
    row_list ranked = rows_by_time(sheet->arena, rivals), chosen = {0};
    group_list groups = sheet_group(sheet, ranked, kinds);
    for (size_t i = 0; i < groups.count && chosen.count < most; i++)
        LIST_ADD(sheet->arena, chosen, groups.items[i].items[0]);
    for (size_t i = 0; i < ranked.count && chosen.count < most; i++)
        if (!contains(chosen, ranked.items[i]))
            LIST_ADD(sheet->arena, chosen, ranked.items[i]);
    return rows_by_time(sheet->arena, chosen);
}

/* Sets of rivals, problem by problem, and within a problem from the fastest. */
static group_list contests_of(struct arena *arena, row_list timed) {
    group_list problems = rows_group(arena, timed, row_problem), contests = {0};
    EACH(problem, problems) {
        group_list groups = rows_group(arena, rows_by_time(arena, *problem), row_rivals);
        EACH(group, groups)
            LIST_ADD(arena, contests, *group);
    }
    return contests;
}

static void add_contest(const struct sheet *sheet, row_list rows, size_t rivals, key_list axes,
                        struct table *table) {
    EACH(each, rows) {
        const struct row *row = *each;
        double slowdown = row->time.value / rows.items[0]->time.value;
        bool stands_out = row->is_best && rivals > 1;
        table_add_row(table, stands_out ? TONE_GOOD : TONE_PLAIN,
                      each == rows.items && rows.count > 1);
        cases_add_key_cells(sheet, row, axes, table);
        add_time_cells(row, table);
        const char *standing =
            each == rows.items
                ? "best"
                : arena_format(sheet->arena, "%s%.2fx", stands_out ? "tie, " : "", slowdown);
        table_add_number(table, rivals > 1 ? standing : "", slowdown);
        table_add_text(table, warnings_string(sheet->arena, row->warnings));
    }
}

void cases_add_fastest(const struct sheet *sheet, size_t most, struct document *document) {
    struct arena *arena = sheet->arena;
    row_list timed = rows_where(arena, sheet->rows, status_has_times);
    group_list contests = contests_of(arena, timed);
    if (!contests.count)
        return;
    key_list axes = axes_varying(sheet, timed), kinds = {0};
    EACH(axis, axes)
        if (!is_numeric(sheet, *axis))
            LIST_ADD(arena, kinds, *axis);
    struct table table = {.arena = arena};
    cases_add_key_columns(sheet, axes, &table);
    add_time_columns(&table);
    table_add_column(&table, "vs best", true);
    table_add_column(&table, "warnings", false);
    size_t each = most > contests.count ? most / contests.count : 1, ties = 0;
    each = timed.count <= most ? most : each < MOST_OF_ONE_CONTEST ? each : MOST_OF_ONE_CONTEST;
    size_t stride = contests.count / (2 * most) + 1; /* a sample that ends with the last problem */
    for (size_t i = (contests.count - 1) % stride; i < contests.count; i += stride) {
        row_list rivals = contests.items[i], chosen = choose_rows(sheet, rivals, kinds, each);
        add_contest(sheet, chosen, rivals.count, axes, &table);
        EACH(row, rivals)
            ties += (*row)->is_best && !contains(chosen, *row);
    }
    document_add(document, BLOCK_HEADING,
                 table.rows.count < timed.count ? "Fastest cases" : "Times");
    document_add_table(document, table);
    if (table.rows.count < timed.count)
        document_add(
            document, BLOCK_NOTE, "%zu more in results.csv%s.", timed.count - table.rows.count,
            ties ? arena_format(arena, ", %zu of them not shown to be slower than the best", ties)
                 : "");
}

void cases_add_all(const struct sheet *sheet, struct document *document) {
    static const enum measure facts[] = {
        MEASURE_BEST,      MEASURE_REGISTERS, MEASURE_SHARED,   MEASURE_LOCAL,
        MEASURE_OCCUPANCY, MEASURE_MAX_ERROR, MEASURE_WARNINGS, MEASURE_CASE,
    };
    key_list before = axes_varying(sheet, sheet->rows), after = {0};
    LIST_ADD(sheet->arena, before, sheet_column(sheet, measures[MEASURE_STATUS].name));
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        LIST_ADD(sheet->arena, after, sheet_column(sheet, measures[facts[i]].name));
    struct table table = {.arena = sheet->arena};
    cases_add_key_columns(sheet, before, &table);
    add_time_columns(&table);
    cases_add_key_columns(sheet, after, &table);
    bool are_too_many = sheet->rows.count > MOST_ROWS_ON_A_PAGE;
    row_list rows = are_too_many ? rows_by_time(sheet->arena, sheet->rows) : sheet->rows;
    rows.count = are_too_many ? MOST_ROWS_ON_A_PAGE : rows.count;
    EACH(each, rows) {
        const struct row *row = *each;
        enum tone untimed = status_is_failure(row->status) ? TONE_BAD : TONE_QUIET;
        table_add_row(&table,
                      row->is_best                    ? TONE_GOOD
                      : status_has_times(row->status) ? TONE_PLAIN
                                                      : untimed,
                      false);
        cases_add_key_cells(sheet, row, before, &table);
        add_time_cells(row, &table);
        cases_add_key_cells(sheet, row, after, &table);
    }
    document_add(document, BLOCK_HEADING, "All cases");
    document_add_table(document, table);
    if (are_too_many)
        document_add(document, BLOCK_NOTE, "The %zu fastest of %zu; results.csv has all.",
                     rows.count, sheet->rows.count);
}
