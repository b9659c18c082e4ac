#include "report/cases.h"

#include <math.h>
#include <string.h>

#include "analysis/dataset/describe.h"
#include "base/units.h"

enum { MAX_ROWS_ON_A_PAGE = 10000, WIDEST_BESIDE_TIMES = 32, WIDEST_APART = 64 };

static const enum column_id rates[] = {COLUMN_GB_PER_S, COLUMN_GFLOP_PER_S, COLUMN_ITEMS_PER_S};

static const enum column_id limits[] = {
    COLUMN_MEMORY_SHARE,     COLUMN_ARITHMETIC_SHARE, COLUMN_REGISTERS,
    COLUMN_SPILLED,          COLUMN_SHARED,           COLUMN_LOCAL,
    COLUMN_OCCUPANCY,        COLUMN_OCCUPANCY_BOUND,  COLUMN_WAVES,
    COLUMN_KERNEL_MAX_BLOCK, COLUMN_BLOCK_MULTIPLE,
};

static void add_measures(const struct dataset *data, const enum column_id *some, size_t count,
                         key_list *keys) {
    for (size_t i = 0; i < count; i++)
        LIST_ADD(data->arena, *keys, dataset_column_of(data, some[i]));
}

static void add_observed(const struct dataset *data, key_list *keys) {
    EACH(column, data->columns)
        if (column->id == COLUMN_OBSERVED)
            LIST_ADD(data->arena, *keys, column);
}

static void add_key_columns(const struct dataset *data, key_list keys, struct table *table) {
    EACH(key, keys)
        table_add_column(table, dataset_label(data, (*key)->name),
                         column_has_numbers(data, data->rows, *key));
}

static void add_key_cells(const struct dataset *data, const struct row *row, key_list keys,
                          struct table *table) {
    EACH(key, keys)
        table_add_number(table, describe_setting(data, row, *key),
                         value_real(dataset_cell(data, row, *key)));
}

/* With a `unit`, the headings have it. Without one, each time has its own. */
static void add_time_columns(struct table *table, const struct time_unit *unit) {
    table_add_column(table, "time", true)->unit = unit ? unit->name : NULL;
    table_add_column(table, "95% interval", true)->unit = unit ? unit->name : NULL;
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        table_add_column(table, column_infos[rates[i]].unit, true);
    table_add_column(table, "speed-up", true);
}

/* Items come by the billion, and are read more easily as 12.3 G. */
static const char *rate_text(struct arena *arena, enum column_id measure, double rate) {
    struct label label = measure == COLUMN_ITEMS_PER_S ? units_amount(rate) : units_number(rate);
    return isnan(rate) ? "" : arena_string(arena, label.text);
}

static const char *number_text(struct arena *arena, double number) {
    return isnan(number) ? "" : arena_string(arena, units_number(number).text);
}

static void add_speedup_cell(const struct row *row, struct table *table) {
    struct estimate speedup = row_rate(row, COLUMN_SPEEDUP, row->time);
    struct cell *cell =
        table_add_number(table, number_text(table->arena, speedup.value), speedup.value);
    table->rows.items[table->rows.count - 1].shows_intervals = true;
    if (speedup.low < speedup.high) {
        cell->low = number_text(table->arena, speedup.low);
        cell->high = number_text(table->arena, speedup.high);
    }
}

static void add_time_cells(const struct row *row, const struct time_unit *unit,
                           struct table *table) {
    struct arena *arena = table->arena;
    struct estimate time = row->time;
    const char *median = describe_measure(arena, COLUMN_TIME, time.value),
               *interval = describe_interval(arena, time);
    if (unit)
        median = *median ? number_text(arena, time.value / unit->microseconds)
                         : status_names[row->status];
    if (unit && *interval)
        interval =
            arena_format(arena, "%s to %s", number_text(arena, time.low / unit->microseconds),
                         number_text(arena, time.high / unit->microseconds));
    table_add_number(table, median, time.value);
    table_add_number(table, interval, time.low);
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        double rate = column_value(rates[i], row, time.value);
        table_add_number(table, rate_text(table->arena, rates[i], rate), rate);
    }
    add_speedup_cell(row, table);
}

static void add_top_group(const struct dataset *data, struct top_group group, key_list axes,
                          key_list observed, const struct time_unit *unit, struct table *table) {
    row_list rows = group.rows;
    EACH(each, rows) {
        const struct row *row = *each;
        double slowdown = row->time.value / rows.items[0]->time.value;
        bool stands_out = row->is_best && group.has_several;
        table_add_row(table, stands_out ? TONE_GOOD : TONE_PLAIN,
                      each == rows.items && group.stands_apart);
        add_key_cells(data, row, axes, table);
        add_time_cells(row, unit, table);
        add_key_cells(data, row, observed, table);
        const char *versus_best =
            each == rows.items
                ? "best"
                : arena_format(data->arena, "%s%.2fx", stands_out ? "tie, " : "", slowdown);
        table_add_number(table, group.has_several && !isnan(slowdown) ? versus_best : "", slowdown);
        table_add_text(table, warnings_string(data->arena, row->warnings));
    }
}

/* Adds a table of the top cases with other columns. Returns false if those are all empty. */
static bool add_details(const struct dataset *data, const struct top_cases *top,
                        const char *heading, key_list details, struct document *document) {
    struct table table = {.arena = data->arena};
    add_key_columns(data, top->axes, &table);
    add_key_columns(data, details, &table);
    bool has_any = false;
    EACH(group, top->groups)
        EACH(row, group->rows) {
            table_add_row(&table, TONE_PLAIN, row == group->rows.items && group->stands_apart);
            add_key_cells(data, *row, top->axes, &table);
            add_key_cells(data, *row, details, &table);
            EACH(detail, details)
                has_any |= dataset_cell(data, *row, *detail).kind != VALUE_NONE;
        }
    if (has_any) {
        document_add(document, BLOCK_HEADING, "%s", heading);
        document_add_table(document, table);
    }
    return has_any;
}

/* Splits the observed columns over several narrow tables. */
static void add_observed_apart(const struct dataset *data, const struct top_cases *top,
                               key_list observed, struct document *document) {
    key_list some = {0};
    size_t width = 0;
    EACH(column, observed) {
        size_t own = strlen((*column)->name) + 2;
        if (width + own > WIDEST_APART) {
            add_details(data, top, "Observed", some, document);
            some.count = width = 0;
        }
        LIST_ADD(data->arena, some, *column);
        width += own;
    }
    add_details(data, top, "Observed", some, document);
}

/* The table of times cannot show why these cases won. */
static void add_winners(const struct dataset *data, key_list axes, struct document *document) {
    row_list winners = LIST_FILTER(data->arena, row, data->rows, (*row)->is_winner);
    if (!data->results->search.objective || !winners.count)
        return;
    struct table table = {.arena = data->arena};
    add_key_columns(data, axes, &table);
    table_add_column(&table, data->results->search.objective, true);
    add_time_columns(&table, NULL);
    EACH(row, winners) {
        table_add_row(&table, TONE_GOOD, false);
        add_key_cells(data, *row, axes, &table);
        table_add_number(&table, number_text(data->arena, (*row)->cost), (*row)->cost);
        add_time_cells(*row, NULL, &table);
    }
    document_add(document, BLOCK_HEADING, "Winners");
    document_add_table(document, table);
}

void cases_add_fastest(const struct dataset *data, const struct top_cases *top, bool has_one_unit,
                       struct document *document) {
    struct arena *arena = data->arena;
    if (!top->groups.count)
        return;
    key_list beside = {0}, apart = {0};
    bool fit = strlen(strings_join(arena, data->results->observed, "  ")) <= WIDEST_BESIDE_TIMES;
    add_observed(data, fit ? &beside : &apart);
    double least = NAN;
    EACH(group, top->groups)
        least = fmin(least, group->rows.items[0]->time.value);
    struct time_unit shared = units_of_time(least), *unit = has_one_unit ? &shared : NULL;
    if (!has_one_unit)
        add_winners(data, top->axes, document);
    struct table table = {.arena = arena};
    add_key_columns(data, top->axes, &table);
    add_time_columns(&table, unit);
    add_key_columns(data, beside, &table);
    table_add_column(&table, "vs best", true);
    table_add_column(&table, "warnings", false);
    EACH(group, top->groups)
        add_top_group(data, *group, top->axes, beside, unit, &table);
    document_add(document, BLOCK_HEADING, top->left_out ? "Fastest cases" : "Times");
    document_add_table(document, table);
    size_t ties = top->ties_left_out;
    if (top->left_out)
        document_add(
            document, BLOCK_NOTE, "%zu more in results.csv%s.", top->left_out,
            ties ? arena_format(arena, ", %zu of them not shown to be slower than the best", ties)
                 : "");
    add_observed_apart(data, top, apart, document);
}

void cases_add_limits(const struct dataset *data, const struct top_cases *top,
                      struct document *document) {
    key_list keys = {0};
    add_measures(data, limits, COUNT_OF(limits), &keys);
    if (!add_details(data, top, "Limits", keys, document))
        return;
    string_list meanings = {0};
    EACH(key, keys)
        if (column_values(data, data->rows, *key).count)
            strings_format(data->arena, &meanings, "%s: %s.", (*key)->name,
                           column_infos[(*key)->id].help);
    document_add(document, BLOCK_NOTE, "%s", strings_join(data->arena, meanings, " "));
}

void cases_add_all(const struct dataset *data, struct document *document) {
    static const enum column_id last[] = {COLUMN_MAX_ERROR, COLUMN_WARNINGS, COLUMN_CASE};
    key_list before = axes_varying(data, data->rows), after = {0};
    LIST_ADD(data->arena, before, dataset_column_of(data, COLUMN_STATUS));
    LIST_ADD(data->arena, after, dataset_column_of(data, COLUMN_BEST));
    EACH(column, data->columns)
        if (column->id == COLUMN_STAGE || column->id == COLUMN_WINNER)
            LIST_ADD(data->arena, after, column);
    add_observed(data, &after);
    add_measures(data, limits, COUNT_OF(limits), &after);
    add_measures(data, last, COUNT_OF(last), &after);
    struct table table = {.arena = data->arena};
    add_key_columns(data, before, &table);
    add_time_columns(&table, NULL);
    add_key_columns(data, after, &table);
    bool are_too_many = data->rows.count > MAX_ROWS_ON_A_PAGE;
    row_list rows = are_too_many ? rows_by_time(data->arena, data->rows) : data->rows;
    rows.count = are_too_many ? MAX_ROWS_ON_A_PAGE : rows.count;
    EACH(each, rows) {
        const struct row *row = *each;
        enum tone untimed = status_is_failure(row->status) ? TONE_BAD : TONE_QUIET;
        table_add_row(&table,
                      row->is_best                    ? TONE_GOOD
                      : status_has_times(row->status) ? TONE_PLAIN
                                                      : untimed,
                      false);
        add_key_cells(data, row, before, &table);
        add_time_cells(row, NULL, &table);
        add_key_cells(data, row, after, &table);
    }
    document_add(document, BLOCK_HEADING, "All cases");
    document_add_table(document, table);
    if (are_too_many)
        document_add(document, BLOCK_NOTE, "The %zu fastest of %zu; results.csv has all.",
                     rows.count, data->rows.count);
}
