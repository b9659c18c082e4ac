#include "analysis/dataset/axes.h"

#include <stdlib.h>

enum { MIN_POINTS_ON_A_LINE = 3 };

value_list column_values(const struct dataset *data, row_list rows, const struct column *column) {
    value_list cells = {0};
    EACH(row, rows)
        LIST_ADD(NULL, cells, dataset_cell(data, *row, column));
    value_list distinct = values_distinct(data->arena, cells);
    free(cells.items);
    return distinct;
}

size_t column_count_numbers(const struct dataset *data, row_list rows,
                            const struct column *column) {
    value_list values = column_values(data, rows, column);
    return LIST_COUNT(value, values, value_is_number(*value));
}

size_t column_count_among(const struct dataset *data, row_list rows, const struct column *column,
                          value_list values) {
    size_t count = 0;
    EACH(row, rows) {
        struct value cell = dataset_cell(data, *row, column);
        EACH(value, values)
            count += value_equal(cell, *value);
    }
    return count;
}

bool column_has_numbers(const struct dataset *data, row_list rows, const struct column *column) {
    return LIST_ANY(row, rows, value_is_number(dataset_cell(data, *row, column)));
}

bool column_varies(const struct dataset *data, row_list rows, const struct column *column) {
    struct value first = {0};
    bool is_variant = column_is_variant(data, column);
    EACH(row, rows) {
        struct value value = dataset_cell(data, *row, column);
        value = is_variant && !value.kind ? value_word("") : value; /* beside its reference */
        if (first.kind == VALUE_NONE)
            first = value;
        else if (value.kind != VALUE_NONE && !value_equal(first, value))
            return true;
    }
    return false;
}

/* Whether the column has one value, or none, among the rows of each group. */
static bool is_fixed_within(const struct dataset *data, group_list groups,
                            const struct column *column) {
    return !LIST_ANY(group, groups, column_varies(data, *group, column));
}

bool keys_determine(const struct dataset *data, row_list rows, key_list keys,
                    const struct column *column) {
    struct arena scratch = {0};
    struct dataset view = dataset_with_arena(data, &scratch);
    bool is_fixed = is_fixed_within(&view, dataset_group(&view, rows, keys), column);
    arena_release(&scratch);
    return is_fixed;
}

bool axis_changes_problem(const struct dataset *data, row_list rows, const struct column *axis) {
    struct arena scratch = {0};
    bool is_fixed = is_fixed_within(data, rows_group(&scratch, rows, row_problem), axis);
    arena_release(&scratch);
    return is_fixed;
}

key_list axes_of_problem(const struct dataset *data, row_list rows) {
    key_list axes = axes_varying(data, rows);
    group_list problems = rows_group(data->arena, rows, row_problem);
    LIST_KEEP(axis, axes, is_fixed_within(data, problems, *axis));
    return axes;
}

key_list axes_of_rivals(const struct dataset *data, row_list rows) {
    key_list axes = axes_varying(data, rows), of_problem = axes_of_problem(data, rows);
    LIST_KEEP(axis, axes,
              !keys_contain(of_problem, *axis) && !column_has_numbers(data, rows, *axis));
    return axes;
}

static bool is_device_implied(const struct dataset *data, row_list rows,
                              const struct column *column) {
    key_list backend = dataset_device_keys(data);
    const struct column *device = backend.items[--backend.count];
    return column == device && keys_determine(data, rows, backend, device);
}

key_list keys_worth_naming(const struct dataset *data, key_list keys) {
    bool has_backend = keys_contain(keys, dataset_device_keys(data).items[0]);
    return LIST_FILTER(data->arena, key, keys,
                       !has_backend || !is_device_implied(data, data->rows, *key));
}

key_list axes_varying(const struct dataset *data, row_list rows) {
    key_list axes = {0};
    EACH(column, data->columns)
        if (column->parameter && column->parameter->axis && column_varies(data, rows, column) &&
            !is_device_implied(data, rows, column))
            LIST_ADD(data->arena, axes, column);
    return axes;
}

/* Inserts the axis by its count of values, unless an axis in the list determines it. */
static void add_numeric(const struct dataset *data, row_list rows, key_list *axes,
                        const struct column *axis) {
    if (LIST_ANY(other, *axes, keys_determine(data, rows, (key_list){other, 1, 0}, axis)))
        return;
    LIST_ADD(data->arena, *axes, axis);
    size_t count = column_count_numbers(data, rows, axis);
    for (size_t i = axes->count - 1;
         i && count > column_count_numbers(data, rows, axes->items[i - 1]); i--) {
        axes->items[i] = axes->items[i - 1];
        axes->items[i - 1] = axis;
    }
}

struct roles axes_roles(const struct dataset *data, row_list rows) {
    struct roles roles = {0};
    key_list axes = axes_varying(data, rows);
    EACH(axis, axes)
        if (column_count_numbers(data, rows, *axis) < MIN_POINTS_ON_A_LINE)
            LIST_ADD(data->arena, roles.kinds, *axis);
        else
            add_numeric(data, rows,
                        axis_changes_problem(data, rows, *axis) ? &roles.sizes : &roles.tunables,
                        *axis);
    return roles;
}
