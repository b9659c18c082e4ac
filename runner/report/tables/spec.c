#include "report/tables/spec.h"

#include "analysis/dataset/axes.h"

enum { ONE = NODE_SCALAR, SOME = NODE_SCALAR | NODE_LIST, MAX_DECIMALS = 12 };

const struct field table_fields[] = {
    {"name", ONE, "table", "the name of the table's files", 0},
    {"rows", SOME, NULL, "the columns of the results whose values each get a row", 0},
    {"columns", SOME, NULL, "the columns of the results whose values each get a column", 0},
    {"value", SOME, "time_us", "an expression over the results' columns, or a list of them", 0},
    {"cases", ONE, NULL, "a condition that selects cases", 0},
    {"digits", ONE, NULL, "the number of digits after the decimal point", 0},
    {"intervals", ONE, "false", "true to show each value's interval, or false", 0},
    {"mean", ONE, "none", "geometric for a last row of means, or none", 0},
    {0},
};

static bool read_values(const struct dataset *data, const struct node *node,
                        struct table_spec *table, struct error *error) {
    const struct node *list = node_as_list(data->arena, node);
    EACH(item, list->items) {
        struct quantity value = {0};
        if (!quantity_read(data, *item, USE_NUMBER, &value, error))
            return false;
        LIST_ADD(data->arena, table->values, value);
    }
    return table->values.count || error_at(error, list->at, "a table needs at least one value");
}

static bool read_name(struct arena *arena, const struct node *node, table_specs others,
                      struct table_spec *table, struct error *error) {
    const struct node *name = field_get(arena, node, table_fields, "name");
    struct location at = node_get(node, "name") ? name->at : node->at;
    table->name = safe_file_name(arena, name->text);
    if (!*table->name)
        return error_at(error, at, "a table's name needs a Latin letter or a digit, for its files");
    return !LIST_ANY(other, others, string_equal(other->name, table->name)) ||
           error_at(error, at, "two tables would be written as %s; give each its own 'name'",
                    table->name);
}

static bool read_table(const struct dataset *data, const struct node *node, table_specs others,
                       struct table_spec *table, struct error *error) {
    struct arena *arena = data->arena;
    const struct node *digits = node_get(node, "digits"), *intervals = node_get(node, "intervals");
    int64_t decimals = SIGNIFICANT_DIGITS;
    *table = (struct table_spec){0};
    if (!fields_check(node, table_fields, "a table", 0, error) ||
        !read_name(arena, node, others, table, error) ||
        !dataset_keys(data, node_get(node, "rows"), &table->rows, error) ||
        !dataset_keys(data, node_get(node, "columns"), &table->columns, error) ||
        !read_values(data, field_get(arena, node, table_fields, "value"), table, error) ||
        !dataset_read_expr(data, node_get(node, "cases"), USE_CONDITION, &table->cases, error) ||
        (digits && !node_integer(arena, digits, 0, MAX_DECIMALS, &decimals, error)) ||
        !node_boolean(intervals, &table->shows_intervals, error) ||
        !mean_read(node, &table->has_mean, error))
        return false;
    table->decimals = (int)decimals;
    table->shows_mean_interval = !intervals || table->shows_intervals;
    const struct column **both = LIST_FIND(key, table->columns, keys_contain(table->rows, *key));
    return !both || error_at(error, node_get(node, "columns")->at,
                             "'%s' cannot be in both 'rows' and 'columns'", (*both)->name);
}

bool table_specs_read(const struct analysis_spec *spec, table_specs *tables, struct error *error) {
    const struct node *list =
        node_as_list(spec->data->arena, node_get(spec->experiment->root, "tables"));
    struct errors errors = {.error = error};
    EACH(item, list->items) {
        struct table_spec table;
        if (errors_try(&errors, read_table(spec->data, *item, *tables, &table, error)))
            LIST_ADD(spec->data->arena, *tables, table);
    }
    return errors_finish(&errors);
}

struct table_spec speedup_table_spec(const struct dataset *data) {
    key_list problem = axes_of_problem(data, data->rows), rivals = axes_of_rivals(data, data->rows);
    struct table_spec table = {"speedup",
                               problem.count ? problem : rivals,
                               problem.count ? rivals : problem,
                               .decimals = SIGNIFICANT_DIGITS,
                               .has_mean = problem.count > 0,
                               .shows_intervals = true,
                               .shows_mean_interval = true};
    LIST_ADD(data->arena, table.values, quantity_of_measure(data, COLUMN_SPEEDUP));
    return table;
}
