#include "analysis/table/result_table.h"

#include <stdlib.h>
#include <string.h>

#include "job/counters.h"

static const char WARNED[] = "warned.";

static string_list words_of(const struct column *column) {
    if (column->measure == COLUMN_STATUS)
        return STRINGS(status_names);
    if (column->measure == COLUMN_TIMER)
        return STRINGS(timer_names);
    if (column->measure == COLUMN_OCCUPANCY_BOUND)
        return STRINGS(bound_names);
    return column->setting ? column->setting->words : (string_list){0};
}

void sheet_init(struct sheet *sheet, const struct results *results, struct arena *arena) {
    *sheet = (struct sheet){arena, results, .columns = columns_of(arena, results)};
    LIST_EXPECT(arena, sheet->rows, results->rows.count);
    EACH(row, results->rows)
        LIST_ADD(arena, sheet->rows, row);
    for (enum warning warning = 0; warning < WARNING_COUNT; warning++)
        LIST_ADD(arena, sheet->columns,
                 (struct column){arena_format(arena, "%s%s", WARNED, warning_names[warning]),
                                 .measure = COLUMN_WARNINGS});
    EACH(column, sheet->columns)
        LIST_ADD(arena, sheet->names.names, (struct expr_name){column->name, words_of(column)});
    sheet->names.words = STRINGS(warning_names);
}

struct sheet sheet_in(const struct sheet *sheet, struct arena *arena) {
    struct sheet copy = *sheet;
    copy.arena = arena;
    return copy;
}

const struct column *sheet_column(const struct sheet *sheet, const char *name) {
    EACH(column, sheet->columns)
        if (string_equal(column->name, name))
            return column;
    return NULL;
}

const struct column *sheet_measure(const struct sheet *sheet, enum column_id measure) {
    const struct column *column = sheet->columns.items;
    while (column->measure != measure)
        column++;
    return column;
}

bool sheet_keys(const struct sheet *sheet, const struct node *node, key_list *keys,
                struct error *error) {
    const struct node *list = node_as_list(sheet->arena, node);
    *keys = (key_list){0};
    EACH(item, list->items) {
        const char *name = (*item)->text;
        if (!name)
            return error_at(error, (*item)->at, "expected the name of a column");
        const struct column *column = sheet_column(sheet, name);
        if (!column) {
            string_list known = {0};
            EACH(each, sheet->columns)
                LIST_ADD(sheet->arena, known, each->name);
            error_at(error, (*item)->at, "the results have no column '%s'", name);
            return error_suggest(error, name, known);
        }
        LIST_ADD(sheet->arena, *keys, column);
    }
    return true;
}

static key_list first_settings(const struct sheet *sheet, size_t from, size_t to) {
    key_list keys = {0};
    for (size_t i = from; i <= to; i++)
        LIST_ADD(sheet->arena, keys, sheet_column(sheet, sheet->results->parameters.items[i].name));
    return keys;
}

key_list sheet_device_keys(const struct sheet *sheet) {
    return first_settings(sheet, PARAMETER_BACKEND, PARAMETER_DEVICE);
}

key_list sheet_variant_key(const struct sheet *sheet) {
    return first_settings(sheet, PARAMETER_VARIANT, PARAMETER_VARIANT);
}

bool keys_contain(key_list keys, const struct column *column) {
    EACH(key, keys)
        if (*key == column)
            return true;
    return false;
}

const char *column_unit(const struct column *column) {
    if (column->measure != COLUMN_OBSERVED)
        return column->measure < COLUMN_COUNT ? measures[column->measure].unit : "";
    enum counter_id counter_id = counter_named(column->name);
    return counter_id < COUNTER_COUNT ? counter_infos[counter_id].unit : "";
}

bool column_is_flag(const struct column *column) {
    return column->measure == COLUMN_BEST ||
           (column->measure == COLUMN_WARNINGS && string_starts(column->name, WARNED));
}

bool column_follows_time(const struct column *column) {
    return column->measure == COLUMN_TIME ||
           (column->measure >= COLUMN_GB_PER_S && column->measure <= COLUMN_ITEMS_PER_S) ||
           column->measure == COLUMN_MEMORY_SHARE || column->measure == COLUMN_ARITHMETIC_SHARE;
}

struct value sheet_cell(const struct sheet *sheet, const struct row *row,
                        const struct column *column) {
    if (column->measure == COLUMN_WARNINGS && column_is_flag(column))
        return value_integer(
            (row->warnings & warnings_named(sheet->arena, column->name + strlen(WARNED))) != 0);
    return column_cell(sheet->arena, sheet->results, row, column);
}

struct value sheet_cell_at(const struct sheet *sheet, const struct row *row,
                           const struct column *column, double time_us) {
    return column_follows_time(column) ? value_number(column_value(column->measure, row, time_us))
                                       : sheet_cell(sheet, row, column);
}

struct reading {
    const struct sheet *sheet;
    const struct row *row;
    double time_us;
    bool is_shown; /* the value is for a plot, not for a condition */
};

static bool read_cell(void *context, const struct expr *name, struct value *value,
                      struct error *error) {
    (void)error;
    const struct reading *reading = context;
    const struct column *column = &reading->sheet->columns.items[name->slot];
    *value = reading->is_shown && column_follows_time(column)
                 ? value_number(column_shown_value(column->measure, reading->row, reading->time_us))
                 : sheet_cell_at(reading->sheet, reading->row, column, reading->time_us);
    return true;
}

bool sheet_evaluate(const struct sheet *sheet, const struct expr *expr, const struct row *row,
                    double time_us, struct value *value, struct error *error) {
    struct reading reading = {sheet, row, time_us, .is_shown = true};
    return expr_evaluate(expr, &(struct expr_values){read_cell, &reading}, value, error);
}

bool sheet_select(const struct sheet *sheet, row_list rows, const struct expr *condition,
                  row_list *selected, struct error *error) {
    *selected = (row_list){0};
    LIST_EXPECT(sheet->arena, *selected, rows.count);
    EACH(row, rows) {
        struct reading reading = {sheet, *row, .time_us = (*row)->time.value};
        bool holds = true;
        if (condition &&
            !expr_test(condition, &(struct expr_values){read_cell, &reading}, &holds, error))
            return false;
        if (holds)
            LIST_ADD(sheet->arena, *selected, *row);
    }
    return true;
}

static uint64_t hash_cells(const struct sheet *sheet, const struct row *row, key_list keys) {
    uint64_t hash = 1;
    EACH(key, keys)
        hash = value_hash(hash, sheet_cell(sheet, row, *key));
    return hash;
}

group_list sheet_group(const struct sheet *sheet, row_list rows, key_list keys) {
    uint64_t *hashes = memory_new(rows.count, sizeof *hashes);
    for (size_t i = 0; i < rows.count; i++)
        hashes[i] = hash_cells(sheet, rows.items[i], keys);
    group_list groups = rows_partition(sheet->arena, rows, hashes);
    free(hashes);
    return groups;
}

row_list sheet_alike(const struct sheet *sheet, row_list rows, const struct row *model,
                     key_list keys) {
    uint64_t hash = hash_cells(sheet, model, keys);
    row_list alike = {0};
    LIST_EXPECT(sheet->arena, alike, rows.count);
    EACH(row, rows)
        if (hash_cells(sheet, *row, keys) == hash)
            LIST_ADD(sheet->arena, alike, *row);
    return alike;
}

bool sheet_is_sample(const struct sheet *sheet, row_list rows) {
    return sheet->results->search.strategy || rows_are_unfinished(rows);
}
