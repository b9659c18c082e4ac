#include "plan/target/names.h"

#include "backend/registry.h"
#include "experiment/keys_and_defaults.h"
#include "plan/target/tasks.h"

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

/* `cluster` is the name of the launch's cluster, or NULL. The grid is a multiple of it. */
static void declare_covering_grid(struct symbols *symbols, struct symbol symbol,
                                  const char *cluster) {
    struct arena *arena = symbols->arena;
    for (const struct field *field = shape_fields; field->name; field++) {
        const char *axis = field->name;
        const char *blocks =
            arena_format(arena, "ceil_div(launch.items_%s, max(block_%s, 1))", axis, axis);
        if (cluster)
            blocks = arena_format(arena, "ceil_div(%s, max(%s_%s, 1)) * %s_%s", blocks, cluster,
                                  axis, cluster, axis);
        symbol.name = arena_format(arena, "grid_%s", axis);
        declare_formula(symbols, symbol,
                        arena_format(arena, "'auto' if block_x == 'auto' else %s", blocks));
    }
}

/* Returns the option's first slot, or `outer` if `section` does not set it. A variant without the
 * option can read its default, if another variant has it. */
static size_t declare_option(struct target *target, struct symbol symbol, enum launch_option option,
                             const struct node *section, size_t outer, struct errors *errors) {
    struct symbols *symbols = &target->symbols;
    const char *key = launch_options[option];
    const struct node *node = node_get(section, key);
    if (!node && (symbol.scope != SCOPE_CASE || !name_index_find(target->name_index, key).is_set))
        return outer;
    size_t slot = symbols->all.count;
    symbol.name = name_index_option(target->name_index, option);
    symbol.kind = node ? SYMBOL_BUILT_IN : SYMBOL_ABSENT;
    symbol.at = node ? node->at : symbol.at;
    symbol.words = option == OPTION_CARVEOUT ? STRINGS(automatic) : mode_words(symbols->arena, key);
    symbol.usual = symbol.words.count ? value_word(symbol.words.items[0]) : value_integer(1);
    const struct scalar_rules rules = {.keywords = symbol.words};
    if (option != OPTION_CLUSTER && node) {
        declare(symbols, symbol, node, &rules, errors);
    } else if (option != OPTION_CLUSTER) {
        declare_literal(symbols, symbol, symbol.usual);
    } else if (node) {
        declare_shape(symbols, symbol, node, &rules, errors);
        declare_product(symbols, symbol, symbol.name);
    } else {
        declare_absent_shape(symbols, symbol, symbol.name);
    }
    return node ? slot : outer;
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
                  &(struct scalar_rules){.keywords = STRINGS(automatic)}, errors);
    declare_product(symbols, symbol, "block");
}

static void declare_geometry(struct target *target, struct symbol symbol, const struct node *launch,
                             bool is_outermost, struct launch_spec *spec, struct errors *errors) {
    struct symbols *symbols = &target->symbols;
    const struct node *items = node_get(launch, "items"), *grid = node_get(launch, "grid");
    const struct node *extent = items ? items : grid;
    bool has_block = is_outermost || node_get(launch, "block");
    bool has_items = extent ? items != NULL : launch_has_items(spec);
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
    bool covers_anew = has_items && (extent || has_block || node_get(launch, "cluster"));
    if (covers_anew) {
        spec->grid = symbols->all.count;
        declare_covering_grid(symbols, symbol,
                              spec->cluster ? name_index_option(target->name_index, OPTION_CLUSTER)
                                            : NULL);
    }
    if (extent || covers_anew)
        declare_product(symbols, symbol, "grid");
}

/* Declares `shared` or `threads`, which has its default where the backend has no use for it. */
static void declare_number(struct symbols *symbols, struct symbol symbol, const struct node *launch,
                           const char *key, bool is_present, size_t *slot, struct errors *errors) {
    if (scope_is_of_step(symbol.scope) && !(is_present && node_get(launch, key)))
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
             backends[backend]->name);
    return error_hint(error, "such as launch: {items: n, block: 256}");
}

/* `outer` is the launch of the steps around this one, or NULL. */
static void declare_launch(struct target *target, const struct task *task, struct step *step,
                           const struct launch_spec *outer, struct errors *errors) {
    struct symbols *symbols = &target->symbols;
    struct launch_spec *spec = &step->launch;
    enum backend_id backend = task->backend;
    bool has_grids = backends[backend]->has_grids;
    const struct node *launch = fields_sift(symbols->arena, node_get(step->own, "launch"),
                                            launch_fields, "a launch", 0, errors);
    struct symbol symbol = {.kind = SYMBOL_BUILT_IN,
                            .scope = step->scope,
                            .is_of_launch = true,
                            .at = (launch ? launch : step->own)->at,
                            .usual = value_integer(1)};
    *spec = outer ? *outer : (struct launch_spec){0};
    spec->cluster = declare_option(target, symbol, OPTION_CLUSTER, launch, spec->cluster, errors);
    spec->cooperative =
        declare_option(target, symbol, OPTION_COOPERATIVE, launch, spec->cooperative, errors);
    spec->carveout =
        declare_option(target, symbol, OPTION_CARVEOUT, launch, spec->carveout, errors);
    spec->pin = declare_option(target, symbol, OPTION_PIN, launch, spec->pin, errors);
    if (has_grids)
        declare_geometry(target, symbol, launch, !outer, spec, errors);
    if (!outer && !has_grids)
        spec->block = declare_absent_shape(symbols, symbol, "block");
    if (!outer && !spec->has_extent)
        spec->grid = spec->items = declare_absent_shape(symbols, symbol, "grid");
    /* An error may have dropped the extent. */
    spec->has_extent |= step->own->is_incomplete || (launch && launch->is_incomplete);
    if (has_grids && !spec->has_extent && !step->is_group && step->kind == OPERATION_KERNEL)
        errors_try(errors, refuse_extentless(backend, symbol.at, errors->error));
    symbol.name = "launch.shared";
    symbol.usual = value_integer(0);
    declare_number(symbols, symbol, launch, "shared", backends[backend]->has_dynamic_shared,
                   &spec->shared, errors);
    symbol.name = "threads";
    symbol.usual = value_integer(1);
    symbol.refines = step->scope != SCOPE_CASE;
    bool has_threads = !has_grids || (node_get(launch, "threads") && task_may_run_beside(task));
    declare_number(symbols, symbol, launch, "threads", has_threads, &spec->threads, errors);
}

bool name_is_reserved(const char *name) {
    static const char *const names[] = {
        "variant", "backend", "device",  "cache", "compiler", "compile_cache", "threads", "block",
        "block_x", "block_y", "block_z", "grid",  "grid_x",   "grid_y",        "grid_z",  "and",
        "or",      "not",     "in",      "if",    "else",
    };
    for (enum column_id measure = 0; measure < COLUMN_FIRST_ADDED; measure++)
        if (string_equal(name, column_infos[measure].name))
            return true;
    return strings_find(STRINGS(names), name) >= 0;
}

static bool check_name(const struct target *target, const struct node *key, size_t scope,
                       struct error *error) {
    const char *name = key->text;
    if (!node_check_code(key, error))
        return false;
    if (!string_is_identifier(name)) {
        error_at(error, key->at, "'%s' cannot be a name", name);
        return error_hint(error,
                          "use ASCII letters, digits and underscores, and start with a letter");
    }
    const struct symbol *other = symbols_find(&target->symbols, scope, name);
    bool is_observed = strings_find(target->experiment->measuring.observed, name) >= 0;
    if (name_is_reserved(name) || is_observed || (other && !symbol_is_users(other))) {
        error_at(error, key->at, "the name '%s' is taken by ksweep", name);
        return error_hint(error, "choose another, such as my_%s", name);
    }
    if (!other || other->scope != scope)
        return true;
    error_at(error, key->at, "'%s' is declared twice", name);
    return error_hint(error, "it is also on line %u; a define needs no parameter of the same name",
                      other->at.line);
}

static void declare_members(struct target *target, const struct node *list, struct symbol symbol,
                            struct errors *errors) {
    struct arena *arena = target->symbols.arena;
    string_list names = {0};
    LIST(struct scalar_rules) rules = {0};
    const struct node *first = node_first_tuple(list);
    EACH(member, first->entries) {
        errors_try(errors, check_name(target, member->key, symbol.scope, errors->error));
        LIST_ADD(arena, names, member->key->text);
        LIST_ADD(arena, rules,
                 name_index_rules(target->name_index, member->key->text, symbol.kind));
    }
    declare_tuples(&target->symbols, symbol, list, names, rules.items, errors);
}

static void declare_entry(struct target *target, const struct entry *entry, struct symbol symbol,
                          struct errors *errors) {
    const struct node *value = entry->value, *tuple = node_first_tuple(value);
    bool is_loop = symbol.kind == SYMBOL_LOOP;
    symbol.name = entry->key->text;
    symbol.at = entry->key->at;
    if (value->kind == NODE_NULL && symbol.scope != SCOPE_CASE && !is_loop)
        return;
    if (tuple && tuple->entries.count) {
        declare_members(target, value, symbol, errors);
        return;
    }
    struct scalar_rules rules = name_index_rules(target->name_index, symbol.name, symbol.kind);
    if (is_loop && value->kind == NODE_SCALAR)
        value = node_as_list(target->symbols.arena, value);
    if (errors_try(errors,
                   check_name(target, entry->key, symbol.scope, errors->error) &&
                       (value->kind != NODE_NULL ||
                        error_at(errors->error, symbol.at, "'%s' has no value", symbol.name))))
        declare(&target->symbols, symbol, value, &rules, errors);
    else
        declare_broken(&target->symbols, symbol);
}

static void declare_user_names(struct target *target, struct step *step, struct errors *errors) {
    static const char *const keys[] = {"for", "params", "defines"};
    static const enum symbol_kind kinds[] = {SYMBOL_LOOP, SYMBOL_PARAM, SYMBOL_DEFINE};
    struct symbols *symbols = &target->symbols;
    size_t first_slot = symbols->all.count;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct node *map = node_get(step->own, keys[i]);
        size_t first_axis = symbols->axes.count;
        if (map)
            EACH(entry, map->entries)
                declare_entry(target, entry,
                              (struct symbol){.kind = kinds[i], .scope = step->scope}, errors);
        for (size_t axis = first_axis; kinds[i] == SYMBOL_LOOP && axis < symbols->axes.count;
             axis++)
            LIST_ADD(symbols->arena, step->loops, axis);
    }
    for (size_t slot = first_slot; slot < symbols->all.count; slot++) {
        struct symbol *symbol = &symbols->all.items[slot];
        if (symbol->kind != SYMBOL_LOOP)
            symbol->words = name_index_find(target->name_index, symbol->name).words;
        if (symbol->kind == SYMBOL_DEFINE)
            LIST_ADD(symbols->arena, step->defines, slot);
    }
}

static void declare_replaced_defines(struct target *target, struct errors *errors) {
    const struct node *top = node_get(target->experiment->root, "defines");
    const struct node *changed = node_get(target->variant->own, "defines");
    if (!top || !changed)
        return;
    struct hash_index names = node_key_index(changed);
    EACH(entry, top->entries) {
        struct symbol symbol = {entry->key->text, SYMBOL_REPLACED, .at = entry->key->at};
        struct scalar_rules rules = name_index_rules(target->name_index, symbol.name, symbol.kind);
        if (key_index_has(&names, symbol.name) && entry->value->kind == NODE_SCALAR)
            declare(&target->symbols, symbol, entry->value, &rules, errors);
    }
    hash_index_release(&names);
}

/* Declares the names of other variants that the texts under `key` mention. */
static void declare_foreign(struct target *target, const char *key) {
    struct symbols *symbols = &target->symbols;
    struct arena scratch = {0};
    const struct node *list = node_as_list(&scratch, node_get(target->variant->section, key));
    EACH(item, list->items) {
        string_list tokens =
            string_split(&scratch, (*item)->text ? (*item)->text : "", " \t\n+-*/%^<>=!,()[]");
        EACH(token, tokens) {
            struct indexed_name known = name_index_find(target->name_index, *token);
            if ((known.is_declared || known.is_buffer_count) &&
                !symbols_find(symbols, SCOPE_CASE, known.name) &&
                !symbols_find_foreign(symbols, known.name))
                declare_literal(symbols,
                                (struct symbol){known.name, SYMBOL_FOREIGN, .words = known.words},
                                (struct value){0});
        }
    }
    arena_release(&scratch);
}

static void declare_given(struct target *target) {
    struct symbols *symbols = &target->symbols;
    struct symbol symbol = {"variant", SYMBOL_GIVEN, .words = target->name_index->variants};
    declare_literal(symbols, symbol, value_word(target->variant->name));
    symbol = (struct symbol){"backend", SYMBOL_GIVEN, .words = backend_names(symbols->arena)};
    declare_literal(symbols, symbol, value_word(backends[target_backend(target)]->name));
    target->limits = symbols->all.count;
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++) {
        const char *name = arena_format(symbols->arena, "device.%s", limit_names[limit]);
        declare_literal(symbols, (struct symbol){name, .kind = SYMBOL_GIVEN}, (struct value){0});
    }
    target->device_kind = declare_literal(
        symbols, (struct symbol){"device.kind", SYMBOL_GIVEN, .words = STRINGS(device_kinds)},
        (struct value){0});
}

/* Returns the mode's slot. */
static size_t declare_mode(struct target *target, const char *name, const struct node *section,
                           const char *key, bool is_present, struct errors *errors) {
    struct symbols *symbols = &target->symbols;
    string_list keywords = mode_words(symbols->arena, key);
    const struct node *node = node_get(section, key);
    struct symbol symbol = {name, is_present ? SYMBOL_BUILT_IN : SYMBOL_ABSENT, .words = keywords,
                            .usual = value_word(keywords.items[0])};
    if (!node || !is_present || node->kind == NODE_MAP)
        return declare_literal(symbols, symbol, symbol.usual);
    symbol.at = node->at;
    declare(symbols, symbol, node, &(struct scalar_rules){.keywords = keywords}, errors);
    return symbols->all.count - 1;
}

static void declare_buffer_modes(struct target *target, const struct entry *buffer,
                                 struct errors *errors) {
    static const char *const of_pages[] = {"numa", "pages"};
    struct arena *arena = target->symbols.arena;
    const struct backend *backend = backends[target_backend(target)];
    declare_mode(target, arena_format(arena, "%s_placement", buffer->key->text), buffer->value,
                 "placement", backend->has_placements, errors);
    for (size_t i = 0; i < COUNT_OF(of_pages); i++)
        if (node_get(buffer->value, of_pages[i]))
            declare_mode(target, arena_format(arena, "%s_%s", buffer->key->text, of_pages[i]),
                         buffer->value, of_pages[i], backend->kernels_are_host_code, errors);
}

static void declare_modes(struct target *target, struct errors *errors) {
    const struct node *section = target->variant->section, *buffers = node_get(section, "buffers");
    const struct backend *backend = backends[target_backend(target)];
    if (buffers)
        EACH(entry, buffers->entries)
            declare_buffer_modes(target, entry, errors);
    target->cache = declare_mode(target, "cache", section, "cache", true, errors);
    target->timer =
        declare_mode(target, "timer", section, "timer", backend->has_device_timers, errors);
    target->compile_cache =
        declare_mode(target, "compile_cache", section, "compile_cache", true, errors);
    target->graph = declare_option(target, (struct symbol){0}, OPTION_GRAPH, section, 0, errors);
    target->devices =
        declare_option(target, (struct symbol){0}, OPTION_DEVICES, section, 0, errors);
}

/* One list can name the compilers of several backends; each takes those that are its own. */
static void declare_compiler(struct target *target, struct step *step, struct errors *errors) {
    static const char *const fixed[] = {"auto", "nvrtc", "nvcc", "gcc", "clang"};
    struct arena *arena = target->symbols.arena;
    const struct language *language = languages[step->language];
    const struct node *node = NULL;
    errors_try(errors, section_for_backend(arena, step->section, "compiler", step->source_backend,
                                           &node, errors->error));
    const struct node *written = node_as_list(arena, node);
    struct node *own = node_new(arena, NODE_LIST, written->at);
    struct symbol symbol = {"compiler", language->takes_compiler ? SYMBOL_BUILT_IN : SYMBOL_ABSENT,
                            step->scope, .at = written->at, .usual = value_word("auto")};
    EACH(item, written->items) {
        if (!errors_try(errors, node_check_code(*item, errors->error)))
            continue;
        const char *name = strings_spelling(STRINGS(fixed), (*item)->text);
        name = name ? name : (*item)->text;
        LIST_ADD(arena, symbol.words, name);
        if (language->takes_compiler && language->takes_compiler(name))
            LIST_ADD(arena, own->items, node_scalar(arena, name, (*item)->at));
    }
    step->compiler = target->symbols.all.count;
    symbol.at = own->items.count ? symbol.at : step->own->at;
    if (own->items.count)
        declare(&target->symbols, symbol, node == written ? own : own->items.items[0],
                &(struct scalar_rules){.all_are_words = true}, errors);
    else
        declare_literal(&target->symbols, symbol, symbol.usual);
}

/* A step shares the launch and the compiler around it, and so their axes, until it changes them. */
static void declare_step(struct target *target, const struct task *task, struct step *step,
                         const struct step *outer, struct errors *errors) {
    declare_user_names(target, step, errors);
    if (!outer || node_get(step->own, "compiler") || step->language != outer->language)
        declare_compiler(target, step, errors);
    else
        step->compiler = outer->compiler;
    declare_launch(target, task, step, outer ? &outer->launch : NULL, errors);
    EACH(inner, step->steps)
        declare_step(target, task, inner, step, errors);
}

void target_declare_names(struct target *target, struct errors *errors) {
    static const char *const specials[] = {"auto", "nan", "inf"};
    target->symbols.words = STRINGS(specials);
    declare_given(target);
    declare_modes(target, errors);
    for (struct task *task = target->tasks; task < target->tasks + SCOPE_COUNT; task++)
        if (task->root.section)
            declare_step(target, task, &task->root, NULL, errors);
    declare_foreign(target, "where");
    declare_foreign(target, "problem");
    declare_replaced_defines(target, errors);
}
