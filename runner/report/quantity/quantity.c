#include "report/quantity/quantity.h"

const char *const mean_names[] = {"none", "geometric"};

static const char *name_of(const struct column *column) {
    static const char *const labels[COLUMN_COUNT] = {
        [COLUMN_TIME] = "time",
        [COLUMN_CI_LOW] = "low end of the interval",
        [COLUMN_CI_HIGH] = "high end of the interval",
        [COLUMN_MIN] = "fastest sample",
        [COLUMN_GB_PER_S] = "bandwidth",
        [COLUMN_GFLOP_PER_S] = "throughput",
        [COLUMN_ITEMS_PER_S] = "throughput",
        [COLUMN_COMPILE] = "compile time",
        [COLUMN_PIPELINE] = "time to create the pipeline",
        [COLUMN_UPLOAD] = "upload time",
        [COLUMN_DOWNLOAD] = "download time",
        [COLUMN_SHARED] = "shared memory",
        [COLUMN_SPILLED] = "spilled registers",
        [COLUMN_MEMORY_SHARE] = "share of the memory ceiling",
        [COLUMN_ARITHMETIC_SHARE] = "share of the arithmetic ceiling",
        [COLUMN_SPEEDUP] = "speed-up",
        [COLUMN_LOCAL] = "private memory",
    };
    return column->id < COLUMN_COUNT && labels[column->id] ? labels[column->id] : column->name;
}

static const char *unit_of(const struct column *column) {
    return string_equal(column->name, "block")  ? "threads"
           : string_equal(column->name, "grid") ? "blocks"
                                                : column_unit(column);
}

struct quantity quantity_of(const struct dataset *data, const struct column *column) {
    struct expr *expr = arena_new(data->arena, 1, sizeof *expr);
    *expr = (struct expr){EXPR_NAME, .name = column->name,
                          .slot = (size_t)(column - data->columns.items)};
    const char *label = node_get_text(data->labels, column->name), *unit = unit_of(column);
    const char *name = label ? label : name_of(column);
    bool is_time = column->id < COLUMN_COUNT && string_equal(unit, "us");
    return (struct quantity){
        expr,
        column->name,
        name,
        unit,
        {is_time || !*unit ? name : arena_format(data->arena, "%s (%s)", name, unit),
         .is_time = is_time}};
}

struct quantity quantity_of_measure(const struct dataset *data, enum column_id measure) {
    const struct column *column = LIST_FIND(each, data->columns, each->id == measure);
    const char *name = name_of(&(struct column){column_infos[measure].name, .id = measure});
    return column ? quantity_of(data, column)
                  : (struct quantity){.name = name, .dimension.label = name};
}

bool quantity_read(const struct dataset *data, const struct node *node, enum use use,
                   struct quantity *quantity, struct error *error) {
    struct expr *expr;
    if (!node || !dataset_read_expr(data, node, use, &expr, error))
        return !node;
    key_list none; /* a lone word, such as blocks, is a column's name mistyped */
    if (expr->value.kind == VALUE_WORD)
        return dataset_keys(data, node, &none, error);
    const char *name = dataset_label(data, node->text);
    *quantity = expr->kind == EXPR_NAME
                    ? quantity_of(data, &data->columns.items[expr->slot])
                    : (struct quantity){expr, node->text, name, "", {.label = name}};
    return true;
}

bool quantity_is_speedup(const struct dataset *data, const struct quantity *quantity) {
    return quantity->expr->kind == EXPR_NAME &&
           data->columns.items[quantity->expr->slot].id == COLUMN_SPEEDUP;
}

const char *quantity_interval_note(const struct dataset *data, const struct quantity *quantity) {
    if (quantity_is_speedup(data, quantity))
        return "The baseline's median time divided by the case's. An interval covers the 95% "
               "intervals of both.";
    return quantity->expr->kind == EXPR_NAME
               ? "Medians with 95% intervals."
               : "Values at the median time, and at the ends of its 95% interval.";
}

bool mean_read(const struct node *node, bool *has_mean, struct error *error) {
    const struct node *mean = node_get(node, "mean");
    int choice = 0;
    bool ok = !mean || node_choice(mean, STRINGS(mean_names), "mean", &choice, error);
    *has_mean = choice;
    return ok;
}

const char *mean_omission(struct arena *arena, size_t covered, size_t all, const char *noun) {
    return covered == all
               ? NULL
               : arena_format(arena, "The " MEAN_NAME " covers %zu of %zu %s.", covered, all, noun);
}
