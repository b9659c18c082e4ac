/* Declares the names of a launch: block, grid and their dimensions, and threads. */
#include "backend/backend.h"
#include "experiment/sections.h"
#include "matrix/declare.h"
#include "matrix/family.h"

static const char *const automatic[] = {"auto"};

static void declare_ones(struct symbols *symbols, struct symbol symbol, const char *name) {
    for (const struct field *field = shape_fields; field->name; field++) {
        symbol.name = arena_format(symbols->arena, "%s_%s", name, field->name);
        declare_literal(symbols, symbol, value_integer(1));
    }
}

static void declare_product(struct symbols *symbols, struct symbol symbol, const char *name) {
    symbol.name = name;
    declare_formula(symbols, symbol,
                    arena_format(symbols->arena, "'auto' if %s_x == 'auto' else %s_x * %s_y * %s_z",
                                 name, name, name, name));
}

static void declare_covering_grid(struct symbols *symbols, struct symbol symbol) {
    for (const struct field *field = shape_fields; field->name; field++) {
        symbol.name = arena_format(symbols->arena, "grid_%s", field->name);
        declare_formula(symbols, symbol,
                        arena_format(symbols->arena,
                                     "'auto' if block_x == 'auto' else "
                                     "ceil_div(launch.items_%s, max(block_%s, 1))",
                                     field->name, field->name));
    }
}

static bool check_extent(const struct task *task, const struct node *launch, struct error *error) {
    const struct node *items = node_get(launch, "items"), *grid = node_get(launch, "grid");
    if (items && grid)
        return error_at(error, grid->at, "a launch takes 'items' or 'grid', not both");
    if (!items && !grid) {
        error_at(error, (launch ? launch : task->section)->at,
                 "a %s kernel needs a launch with 'items' or 'grid'", backends[task->backend].name);
        return error_hint(error, "such as launch: {items: n, block: 256}");
    }
    if (items && node_is_axis(items)) {
        error_at(error, items->at, "'items' cannot be an axis");
        return error_hint(error, "make the range a parameter, and name that");
    }
    return true;
}

static bool declare_geometry(struct symbols *symbols, struct symbol symbol, struct task *task,
                             const struct node *launch, struct error *error) {
    const struct reading sizes = {.vocabulary = STRINGS(automatic)}, rounded = {.rounds_up = true};
    const struct node *items = node_get(launch, "items"), *grid = node_get(launch, "grid");
    const struct node *block = field_get(symbols->arena, launch, launch_fields, "block");
    if (!check_extent(task, launch, error))
        return false;
    task->launch.block = symbols->all.count;
    symbol.name = "block";
    symbol.at = block->at;
    if (!declare_shape(symbols, symbol, block, &sizes, error))
        return false;
    task->launch.items = task->launch.grid = symbols->all.count;
    symbol.name = items ? "launch.items" : "grid";
    symbol.at = (items ? items : grid)->at;
    if (!declare_shape(symbols, symbol, items ? items : grid, &rounded, error))
        return false;
    if (items) {
        task->launch.grid = symbols->all.count;
        declare_covering_grid(symbols, symbol);
    }
    return true;
}

/* One of the launch's single numbers, which has its default where the backend has no use for it. */
static bool declare_number(struct symbols *symbols, struct symbol symbol, const struct node *launch,
                           const char *key, bool is_present, struct error *error) {
    const struct node *node =
        field_get(symbols->arena, is_present ? launch : NULL, launch_fields, key);
    symbol.kind = is_present ? SYMBOL_BUILT_IN : SYMBOL_ABSENT;
    symbol.at = node->at;
    return declare(symbols, symbol, node, &(struct reading){0}, error);
}

bool family_declare_launch(struct family *family, enum scope scope, struct error *error) {
    struct symbols *symbols = &family->symbols;
    struct task *task = &family->tasks[scope];
    const struct backend *backend = &backends[task->backend];
    const struct node *launch = node_get(task->section, "launch");
    if (launch && !fields_check(launch, launch_fields, "a launch", 0, error))
        return false;
    struct symbol symbol = {.kind = backend->has_blocks ? SYMBOL_BUILT_IN : SYMBOL_ABSENT,
                            .scope = scope,
                            .at = (launch ? launch : task->section)->at,
                            .usual = value_integer(1)};
    if (!backend->has_blocks) {
        declare_ones(symbols, symbol, "block");
        declare_ones(symbols, symbol, "grid");
    } else if (!declare_geometry(symbols, symbol, task, launch, error)) {
        return false;
    }
    declare_product(symbols, symbol, "block");
    declare_product(symbols, symbol, "grid");
    task->launch.threads = symbols->all.count;
    symbol.name = "threads";
    if (!declare_number(symbols, symbol, launch, "threads", !backend->has_blocks, error))
        return false;
    task->launch.shared = symbols->all.count;
    symbol.name = "launch.shared";
    symbol.usual = value_integer(0);
    return declare_number(symbols, symbol, launch, "shared", backend->has_dynamic_shared, error);
}
