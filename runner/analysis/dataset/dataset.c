#include "analysis/dataset/dataset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "job/counters.h"

static const char WARNED[] = "warned.";

static string_list words_of(const struct column *column) {
    if (column->id == COLUMN_STATUS)
        return STRINGS(status_names);
    if (column->id == COLUMN_TIMER)
        return STRINGS(timer_names);
    if (column->id == COLUMN_STAGE)
        return STRINGS(stage_names);
    if (column->id == COLUMN_OCCUPANCY_BOUND)
        return STRINGS(bound_names);
    return column->parameter ? column->parameter->words : (string_list){0};
}

void dataset_init(struct dataset *data, const struct results *results, struct arena *arena) {
    *data = (struct dataset){arena, results, .columns = columns_of(arena, results)};
    LIST_EXPECT(arena, data->rows, results->rows.count);
    EACH(row, results->rows)
        LIST_ADD(arena, data->rows, row);
    for (enum warning warning = 0; warning < WARNING_COUNT; warning++)
        LIST_ADD(arena, data->columns,
                 (struct column){arena_format(arena, "%s%s", WARNED, warning_names[warning]),
                                 .id = COLUMN_WARNINGS});
    EACH(column, data->columns)
        LIST_ADD(arena, data->names.names, (struct expr_name){column->name, words_of(column)});
    data->names.words = STRINGS(warning_names);
}

struct dataset dataset_with_arena(const struct dataset *data, struct arena *arena) {
    struct dataset copy = *data;
    copy.arena = arena;
    return copy;
}

const struct column *dataset_column(const struct dataset *data, const char *name) {
    return LIST_FIND(column, data->columns, string_equal(column->name, name));
}

const struct column *dataset_column_of(const struct dataset *data, enum column_id measure) {
    const struct column *column = data->columns.items;
    while (column->id != measure)
        column++;
    return column;
}

const char *dataset_label(const struct dataset *data, const char *name) {
    const char *label = name ? node_get_text(data->labels, name) : NULL;
    return label ? label : name;
}

bool dataset_keys(const struct dataset *data, const struct node *node, key_list *keys,
                  struct error *error) {
    const struct node *list = node_as_list(data->arena, node);
    *keys = (key_list){0};
    EACH(item, list->items) {
        const char *name = (*item)->text;
        if (!name)
            return error_at(error, (*item)->at, "expected the name of a column");
        const struct column *column = dataset_column(data, name);
        if (!column) {
            string_list known = {0};
            EACH(each, data->columns)
                LIST_ADD(data->arena, known, each->name);
            error_at(error, (*item)->at, "the results have no column '%s'", name);
            return error_suggest(error, name, known);
        }
        LIST_ADD(data->arena, *keys, column);
    }
    return true;
}

static key_list parameter_keys(const struct dataset *data, size_t from, size_t to) {
    key_list keys = {0};
    for (size_t i = from; i <= to; i++)
        LIST_ADD(data->arena, keys, dataset_column(data, data->results->parameters.items[i].name));
    return keys;
}

key_list dataset_device_keys(const struct dataset *data) {
    return parameter_keys(data, PARAMETER_BACKEND, PARAMETER_DEVICE);
}

key_list dataset_variant_key(const struct dataset *data) {
    return parameter_keys(data, PARAMETER_VARIANT, PARAMETER_VARIANT);
}

bool keys_contain(key_list keys, const struct column *column) {
    return LIST_ANY(key, keys, *key == column);
}

const char *column_unit(const struct column *column) {
    if (column->id != COLUMN_OBSERVED)
        return column->id < COLUMN_COUNT ? column_infos[column->id].unit : "";
    enum counter_id counter_id = counter_named(column->name);
    return counter_id < COUNTER_COUNT ? counter_infos[counter_id].unit : "";
}

bool column_is_flag(const struct column *column) {
    return column->id == COLUMN_BEST || column->id == COLUMN_WINNER ||
           (column->id == COLUMN_WARNINGS && string_starts(column->name, WARNED));
}

bool column_follows_time(const struct column *column) {
    enum column_id id = column->id;
    return id == COLUMN_TIME || id == COLUMN_GB_PER_S || id == COLUMN_GFLOP_PER_S ||
           id == COLUMN_ITEMS_PER_S || id == COLUMN_MEMORY_SHARE || id == COLUMN_ARITHMETIC_SHARE ||
           id == COLUMN_SPEEDUP;
}

bool column_names_target(const struct dataset *data, const struct column *column) {
    return column->parameter &&
           column->parameter - data->results->parameters.items <= PARAMETER_DEVICE;
}

bool column_is_variant(const struct dataset *data, const struct column *column) {
    return column->parameter == &data->results->parameters.items[PARAMETER_VARIANT];
}

struct value dataset_cell(const struct dataset *data, const struct row *row,
                          const struct column *column) {
    if (column->id == COLUMN_WARNINGS && column_is_flag(column))
        return value_integer(
            (row->warnings & warnings_named(data->arena, column->name + strlen(WARNED))) != 0);
    return column_cell(data->arena, data->results, row, column);
}

struct value dataset_cell_at(const struct dataset *data, const struct row *row,
                             const struct column *column, double time_us) {
    return column_follows_time(column) ? value_number(column_value(column->id, row, time_us))
                                       : dataset_cell(data, row, column);
}

struct cell_reader {
    const struct dataset *data;
    const struct row *row;
    double time_us;
    bool is_shown; /* the value is for a plot, not for a condition */
};

static bool read_cell(void *context, const struct expr *name, struct value *value,
                      struct error *error) {
    (void)error;
    const struct cell_reader *reader = context;
    const struct column *column = &reader->data->columns.items[name->slot];
    *value = reader->is_shown && column_follows_time(column)
                 ? value_number(column_shown_value(column->id, reader->row, reader->time_us))
                 : dataset_cell_at(reader->data, reader->row, column, reader->time_us);
    return true;
}

bool dataset_evaluate(const struct dataset *data, const struct expr *expr, const struct row *row,
                      double time_us, struct value *value, struct error *error) {
    struct cell_reader reader = {data, row, time_us, .is_shown = true};
    return expr_evaluate(expr, &(struct expr_values){read_cell, &reader}, value, error);
}

bool dataset_estimate(const struct dataset *data, const struct expr *expr, const struct row *row,
                      struct estimate *estimate, struct error *error) {
    static const double ROUNDING = 1e-9;
    double times[] = {row->time.value, row->time.low, row->time.high}, at[] = {NAN, NAN, NAN};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        struct value value = {0};
        if (times[i] > 0 && !dataset_evaluate(data, expr, row, times[i], &value, error))
            return false;
        if (value.kind == VALUE_WORD)
            return error_at(error, expr->at, "'%s' is a word, and a number is needed here",
                            value.word);
        at[i] = value_real(value);
    }
    bool is_exactly_one = row->baseline == row && at[0] == 1; /* as its own speed-up is */
    bool has_interval = is_exactly_one || fabs(at[1] - at[2]) > ROUNDING * fabs(at[0]);
    *estimate = (struct estimate){at[0], has_interval ? fmin(at[1], at[2]) : NAN,
                                  has_interval ? fmax(at[1], at[2]) : NAN};
    return true;
}

bool dataset_select(const struct dataset *data, row_list rows, const struct expr *condition,
                    row_list *selected, struct error *error) {
    *selected = (row_list){0};
    LIST_EXPECT(data->arena, *selected, rows.count);
    EACH(row, rows) {
        struct cell_reader reader = {data, *row, .time_us = (*row)->time.value};
        bool holds = true;
        if (condition &&
            !expr_test(condition, &(struct expr_values){read_cell, &reader}, &holds, error))
            return false;
        if (holds)
            LIST_ADD(data->arena, *selected, *row);
    }
    return true;
}

static uint64_t hash_cells(const struct dataset *data, const struct row *row, key_list keys) {
    uint64_t hash = 1;
    EACH(key, keys)
        hash = value_hash(hash, dataset_cell(data, row, *key));
    return hash;
}

group_list dataset_group(const struct dataset *data, row_list rows, key_list keys) {
    uint64_t *hashes = memory_new(rows.count, sizeof *hashes);
    for (size_t i = 0; i < rows.count; i++)
        hashes[i] = hash_cells(data, rows.items[i], keys);
    group_list groups = rows_partition(data->arena, rows, hashes);
    free(hashes);
    return groups;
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

group_list dataset_group_sorted(const struct dataset *data, row_list rows, key_list keys) {
    if (!keys.count || rows.count < 2)
        return dataset_group(data, rows, keys);
    group_list outer = dataset_group(data, rows, (key_list){keys.items, 1, 0}), groups = {0};
    qsort_r(outer.items, outer.count, sizeof *outer.items, by_key,
            &(struct ordering){data, keys.items[0]});
    EACH(group, outer) {
        group_list inner =
            dataset_group_sorted(data, *group, (key_list){keys.items + 1, keys.count - 1, 0});
        LIST_ADD_ALL(data->arena, groups, inner);
    }
    return groups;
}

row_list dataset_alike(const struct dataset *data, row_list rows, const struct row *model,
                       key_list keys) {
    uint64_t hash = hash_cells(data, model, keys);
    row_list alike = {0};
    LIST_EXPECT(data->arena, alike, rows.count);
    EACH(row, rows)
        if (hash_cells(data, *row, keys) == hash)
            LIST_ADD(data->arena, alike, *row);
    return alike;
}

bool dataset_has_speedups(const struct dataset *data) {
    return LIST_ANY(column, data->columns, column->id == COLUMN_SPEEDUP);
}

bool dataset_is_sample(const struct dataset *data, row_list rows) {
    return data->results->search.strategy || rows_are_unfinished(rows) ||
           LIST_ANY(row, rows, (*row)->summary.coordinates);
}

struct estimate row_rate(const struct row *row, enum column_id rate, struct estimate time) {
    return (struct estimate){column_value(rate, row, time.value),
                             column_value(rate, row, time.high), column_value(rate, row, time.low)};
}

/* These two words count as numbers in a comparison or a condition. */
static bool is_flag(const char *word) {
    return string_equal(word, "true") || string_equal(word, "false");
}

static bool holds_words(const struct dataset *data, const struct column *column) {
    switch (column->id) {
    case COLUMN_NONE:
        if (LIST_ANY(word, column->parameter->words, is_flag(*word)))
            return false;
        return column->parameter->is_word || column_names_target(data, column);
    case COLUMN_CASE:
    case COLUMN_STATUS:
    case COLUMN_REASON:
    case COLUMN_OCCUPANCY_BOUND:
    case COLUMN_PROBLEM:
    case COLUMN_STAGE:
    case COLUMN_BASELINE_CASE:
    case COLUMN_TIMER: return true;
    case COLUMN_WARNINGS: return !column_is_flag(column);
    default: return false;
    }
}

/* The expression's text, if it is a literal or a name that can only be a word; else NULL. */
static const char *word_in(const struct dataset *data, const struct expr *expr) {
    if (expr->kind == EXPR_NAME)
        return holds_words(data, &data->columns.items[expr->slot]) ? expr->name : NULL;
    bool is_word = expr->kind == EXPR_LITERAL && expr->value.kind == VALUE_WORD;
    return is_word && !is_flag(expr->value.word) ? expr->value.word : NULL;
}

static enum use use_of_operand(const struct expr *expr, size_t position, enum use use) {
    switch (expr->kind) {
    case EXPR_IF: return position ? use : USE_CONDITION;
    case EXPR_OR:
    case EXPR_AND:
    case EXPR_NOT: return USE_CONDITION;
    case EXPR_IN:
    case EXPR_EQUAL:
    case EXPR_UNEQUAL: return USE_ANY;
    case EXPR_CALL: return string_equal(expr->name, "sizeof") ? USE_ANY : USE_NUMBER;
    default: return USE_NUMBER;
    }
}

/* Refuses what no case could evaluate, such as a word in place of a number. */
static bool check_types(const struct dataset *data, const struct expr *expr, enum use use,
                        struct error *error) {
    const char *word = use == USE_ANY ? NULL : word_in(data, expr);
    if (word) {
        error_at(error, expr->at, "'%s' is a word, and %s is needed here", word,
                 use == USE_NUMBER ? "a number" : "a condition");
        return error_hint(error, "only ==, != and 'in' compare words");
    }
    for (size_t i = 0; i < expr->operands.count; i++)
        if (!check_types(data, expr->operands.items[i], use_of_operand(expr, i, use), error))
            return false;
    return true;
}

bool dataset_bind(const struct dataset *data, struct expr *expr, enum use use,
                  struct error *error) {
    if (expr_bind(expr, &data->names, error))
        return check_types(data, expr, use, error);
    return !data->results->has_baseline && strstr(error->message, "'speedup") &&
           error_hint(error, "a speed-up needs a baseline, such as baseline: variant == naive");
}

bool dataset_read_expr(const struct dataset *data, const struct node *node, enum use use,
                       struct expr **expr, struct error *error) {
    *expr = node ? node_expr(data->arena, node, error) : NULL;
    return !node || (*expr && dataset_bind(data, *expr, use, error));
}

const struct expr *dataset_find_measure(const struct dataset *data, const struct expr *expr) {
    if (expr && expr->kind == EXPR_NAME) {
        const struct column *column = &data->columns.items[expr->slot];
        return column->parameter || column->id == COLUMN_CASE ? NULL : expr;
    }
    const struct expr *found = NULL;
    for (size_t i = 0; expr && !found && i < expr->operands.count; i++)
        found = dataset_find_measure(data, expr->operands.items[i]);
    return found;
}
