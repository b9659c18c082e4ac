/* Declares the names of a launch: block, grid and their dimensions, and threads. */
#include "backend/api/backend.h"
#include "experiment/keys.h"
#include "plan/target/target.h"

static const char *const automatic[] = {"auto"};

static void declare_product(struct symbols *symbols, struct symbol symbol, const char *name) {
    symbol.name = name;
    declare_formula(symbols, symbol,
                    arena_format(symbols->arena, "'auto' if %s_x == 'auto' else %s_x * %s_y * %s_z",
                                 name, name, name, name));
}

static size_t declare_absent_shape(struct symbols *symbols, struct symbol symbol,
                                   const char *name) {
    size_t first = symbols->all.count;
    symbol.kind = SYMBOL_ABSENT;
    symbol.is_stand_in = symbol.scope != SCOPE_CASE;
    for (const struct field *field = shape_fields; field->name; field++) {
        symbol.name = arena_format(symbols->arena, "%s_%s", name, field->name);
        declare_literal(symbols, symbol, value_integer(1));
    }
    symbol.name = name;
    declare_literal(symbols, symbol, value_integer(1));
    return first;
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

static bool check_extent(const struct node *launch, struct error *error) {
    const struct node *items = node_get(launch, "items"), *grid = node_get(launch, "grid");
    if (items && grid)
        return error_at(error, grid->at, "a launch takes 'items' or 'grid', not both");
    if (items && node_is_axis(items)) {
        error_at(error, items->at, "'items' cannot be an axis");
        return error_hint(error, "make the range a parameter, and name that");
    }
    return true;
}

/* Shapes merge, so a step's {y: 1} keeps the other dimensions of the shape around it. */
static const struct node *with_outer_dimensions(struct arena *arena, const struct node *block,
                                                const struct node *outer) {
    if (!outer || outer->kind != NODE_MAP || node_is_range(outer) || block->kind != NODE_MAP)
        return block;
    for (const struct field *field = shape_fields; field->name; field++)
        if (!node_entry(block, field->name))
            block = node_with(
                arena, block, node_scalar(arena, field->name, block->at),
                node_scalar(arena, arena_format(arena, "block_%s", field->name), block->at));
    return block;
}

static void declare_block(struct symbols *symbols, struct symbol symbol, const struct node *block,
                          struct launch_spec *spec, struct errors *errors) {
    spec->block_node = with_outer_dimensions(symbols->arena, block, spec->block_node);
    spec->block = symbols->all.count;
    symbol.at = block->at;
    struct symbol dimension = symbol;
    dimension.name = "block";
    dimension.refines = symbol.scope != SCOPE_CASE;
    declare_shape(symbols, dimension, spec->block_node,
                  &(struct scalar_rules){.vocabulary = STRINGS(automatic)}, errors);
    declare_product(symbols, symbol, "block");
}

static void declare_geometry(struct symbols *symbols, struct symbol symbol,
                             const struct node *launch, bool is_outermost, struct launch_spec *spec,
                             struct errors *errors) {
    const struct node *items = node_get(launch, "items"), *grid = node_get(launch, "grid");
    const struct node *extent = items ? items : grid;
    bool has_block = is_outermost || node_get(launch, "block");
    bool has_items = extent ? items != NULL : spec->items != spec->grid;
    errors_try(errors, check_extent(launch, errors->error));
    if (has_block)
        declare_block(symbols, symbol, field_get(symbols->arena, launch, launch_fields, "block"),
                      spec, errors);
    if (extent) {
        spec->items = spec->grid = symbols->all.count;
        spec->has_extent = true;
        symbol.name = items ? "launch.items" : "grid";
        symbol.at = extent->at;
        declare_shape(symbols, symbol, extent, &(struct scalar_rules){.rounds_up = true}, errors);
    }
    if (has_items && (extent || has_block)) {
        spec->grid = symbols->all.count;
        declare_covering_grid(symbols, symbol);
    }
    if (extent || (has_items && has_block))
        declare_product(symbols, symbol, "grid");
}

/* One of the launch's single numbers, which has its default where the backend has no use for it. */
static void declare_number(struct symbols *symbols, struct symbol symbol, const struct node *launch,
                           const char *key, bool is_present, size_t *slot, struct errors *errors) {
    if (symbol.scope >= SCOPE_COUNT && !(is_present && node_get(launch, key)))
        return;
    const struct node *node =
        field_get(symbols->arena, is_present ? launch : NULL, launch_fields, key);
    symbol.kind = is_present ? SYMBOL_BUILT_IN : SYMBOL_ABSENT;
    symbol.is_stand_in = symbol.scope != SCOPE_CASE && !(is_present && node_get(launch, key));
    symbol.at = node->at;
    *slot = symbols->all.count;
    declare(symbols, symbol, node, &(struct scalar_rules){0}, errors);
}

static bool refuse_extentless(enum backend_id backend, struct location at, struct error *error) {
    error_at(error, at, "a %s kernel needs a launch with 'items' or 'grid'",
             backends[backend].name);
    return error_hint(error, "such as launch: {items: n, block: 256}");
}

void target_declare_launch(struct target *target, enum backend_id backend, struct step *step,
                           const struct launch_spec *outer, struct errors *errors) {
    struct symbols *symbols = &target->symbols;
    struct launch_spec *spec = &step->launch;
    bool has_blocks = backends[backend].has_blocks;
    const struct node *launch = fields_sift(symbols->arena, node_get(step->own, "launch"),
                                            launch_fields, "a launch", 0, errors);
    struct symbol symbol = {.kind = SYMBOL_BUILT_IN,
                            .scope = step->scope,
                            .is_of_launch = true,
                            .at = (launch ? launch : step->own)->at,
                            .usual = value_integer(1)};
    *spec = outer ? *outer : (struct launch_spec){0};
    if (has_blocks)
        declare_geometry(symbols, symbol, launch, !outer, spec, errors);
    if (!outer && !has_blocks)
        spec->block = declare_absent_shape(symbols, symbol, "block");
    if (!outer && !spec->has_extent)
        spec->grid = spec->items = declare_absent_shape(symbols, symbol, "grid");
    spec->has_extent |= step->own->loss || (launch && launch->loss); /* for all that is known */
    if (has_blocks && !spec->has_extent && !step->is_group && step->kind == OPERATION_KERNEL)
        errors_try(errors, refuse_extentless(backend, symbol.at, errors->error));
    symbol.name = "launch.shared";
    symbol.usual = value_integer(0);
    declare_number(symbols, symbol, launch, "shared", backends[backend].has_dynamic_shared,
                   &spec->shared, errors);
    symbol.name = "threads";
    symbol.usual = value_integer(1);
    symbol.refines = step->scope != SCOPE_CASE;
    declare_number(symbols, symbol, launch, "threads", !has_blocks, &spec->threads, errors);
}
