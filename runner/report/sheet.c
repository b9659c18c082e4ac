#include "report/sheet.h"

#include <stdlib.h>
#include <string.h>

static const char WARNED[] = "warned.";

static string_list words_of(const struct column *column) {
    if (column->measure == MEASURE_STATUS)
        return STRINGS(status_names);
    if (column->measure == MEASURE_TIMER)
        return STRINGS(timer_names);
    if (column->measure == MEASURE_OCCUPANCY_BOUND)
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
                                 .measure = MEASURE_WARNINGS});
    EACH(column, sheet->columns)
        LIST_ADD(arena, sheet->names.names, (struct expr_name){column->name, words_of(column)});
    sheet->names.words = STRINGS(warning_names);
}

const struct column *sheet_column(const struct sheet *sheet, const char *name) {
    EACH(column, sheet->columns)
        if (string_equal(column->name, name))
            return column;
    return NULL;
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

key_list sheet_device_keys(const struct sheet *sheet) {
    const struct setting *settings = sheet->results->settings.items;
    key_list keys = {0};
    LIST_ADD(sheet->arena, keys, sheet_column(sheet, settings[SETTING_BACKEND].name));
    LIST_ADD(sheet->arena, keys, sheet_column(sheet, settings[SETTING_DEVICE].name));
    return keys;
}

bool keys_contain(key_list keys, const struct column *column) {
    EACH(key, keys)
        if (*key == column)
            return true;
    return false;
}

bool column_is_flag(const struct column *column) {
    return column->measure == MEASURE_BEST ||
           (column->measure == MEASURE_WARNINGS && string_starts(column->name, WARNED));
}

bool column_follows_time(const struct column *column) {
    return column->measure == MEASURE_TIME ||
           (column->measure >= MEASURE_GB_PER_S && column->measure <= MEASURE_ITEMS_PER_S) ||
           column->measure == MEASURE_MEMORY_SHARE || column->measure == MEASURE_ARITHMETIC_SHARE;
}

struct value sheet_cell(const struct sheet *sheet, const struct row *row,
                        const struct column *column) {
    if (column->measure == MEASURE_WARNINGS && column_is_flag(column))
        return value_integer(
            (row->warnings & warnings_named(sheet->arena, column->name + strlen(WARNED))) != 0);
    return column_cell(sheet->arena, sheet->results, row, column);
}

struct value sheet_cell_at(const struct sheet *sheet, const struct row *row,
                           const struct column *column, double time_us) {
    return column_follows_time(column) ? value_number(measure_at(column->measure, row, time_us))
                                       : sheet_cell(sheet, row, column);
}

bool sheet_expr(const struct sheet *sheet, const struct node *node, struct expr **expr,
                struct error *error) {
    *expr = node ? node_expr(sheet->arena, node, error) : NULL;
    return !node || (*expr && expr_bind(*expr, &sheet->names, error));
}

struct reading {
    const struct sheet *sheet;
    const struct row *row;
    double time_us;
};

static bool read_cell(void *context, const struct expr *name, struct value *value,
                      struct error *error) {
    (void)error;
    const struct reading *reading = context;
    const struct column *column = &reading->sheet->columns.items[name->slot];
    *value = sheet_cell_at(reading->sheet, reading->row, column, reading->time_us);
    return true;
}

bool sheet_evaluate(const struct sheet *sheet, const struct expr *expr, const struct row *row,
                    double time_us, struct value *value, struct error *error) {
    struct reading reading = {sheet, row, time_us};
    return expr_evaluate(expr, &(struct expr_values){read_cell, &reading}, value, error);
}

bool sheet_select(const struct sheet *sheet, row_list rows, const struct expr *condition,
                  row_list *selected, struct error *error) {
    *selected = (row_list){0};
    LIST_EXPECT(sheet->arena, *selected, rows.count);
    EACH(row, rows) {
        struct reading reading = {sheet, *row, (*row)->time.value};
        bool holds = true;
        if (condition &&
            !expr_test(condition, &(struct expr_values){read_cell, &reading}, &holds, error))
            return false;
        if (holds)
            LIST_ADD(sheet->arena, *selected, *row);
    }
    return true;
}

static void add_to_group(struct arena *arena, group_list *groups, struct hash_index *index,
                         uint64_t hash, const struct row *row) {
    size_t position = hash_index_add(index, hash, groups->count);
    if (position >= groups->count)
        LIST_ADD(arena, *groups, (row_list){0});
    LIST_ADD(arena, groups->items[position], row);
}

group_list sheet_group(const struct sheet *sheet, row_list rows, key_list keys) {
    group_list groups = {0};
    struct hash_index index = {0};
    LIST_EXPECT(sheet->arena, groups, rows.count);
    EACH(row, rows) {
        uint64_t hash = 1;
        EACH(key, keys)
            hash = value_hash(hash, sheet_cell(sheet, *row, *key));
        add_to_group(sheet->arena, &groups, &index, hash, *row);
    }
    hash_index_release(&index);
    return groups;
}

group_list rows_group(struct arena *arena, row_list rows, uint64_t (*hash)(const struct row *)) {
    group_list groups = {0};
    struct hash_index index = {0};
    LIST_EXPECT(arena, groups, rows.count);
    EACH(row, rows)
        add_to_group(arena, &groups, &index, hash(*row), *row);
    hash_index_release(&index);
    return groups;
}

uint64_t row_rivals(const struct row *row) {
    return row->rivals;
}

uint64_t row_problem(const struct row *row) {
    return row->summary.problem;
}

row_list rows_where(struct arena *arena, row_list rows, bool (*wanted)(enum status)) {
    row_list kept = {0};
    LIST_EXPECT(arena, kept, rows.count);
    EACH(row, rows)
        if (wanted((*row)->status))
            LIST_ADD(arena, kept, *row);
    return kept;
}

static int standing(const struct row *row) {
    return status_has_times(row->status)    ? 0
           : status_is_failure(row->status) ? 1
                                            : (int)row->status;
}

/* Times are compared as floats, so that the journal's rounding cannot turn a tie into a win. */
static int by_time(const void *a, const void *b) {
    const struct row *p = *(const struct row *const *)a, *q = *(const struct row *const *)b;
    float x = (float)p->time.value, y = (float)q->time.value;
    if (standing(p) != standing(q))
        return standing(p) - standing(q);
    return x < y ? -1 : x > y ? 1 : (p > q) - (p < q);
}

const struct row *rows_fastest(row_list rows) {
    const struct row *fastest = NULL;
    EACH(row, rows)
        if (!fastest || by_time(row, &fastest) < 0)
            fastest = *row;
    return fastest;
}

row_list rows_by_time(struct arena *arena, row_list rows) {
    row_list sorted = {0};
    LIST_EXPECT(arena, sorted, rows.count);
    EACH(row, rows)
        LIST_ADD(arena, sorted, *row);
    if (sorted.items)
        qsort(sorted.items, sorted.count, sizeof *sorted.items, by_time);
    return sorted;
}
