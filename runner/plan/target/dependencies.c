#include "plan/target/dependencies.h"

#include <string.h>

#include "backend/registry.h"

/* Gives the case's defines that an auxiliary task inherits: the problem's, and the constants around
 * where the task is written. A variant's own defines must not change the expected values. */
static index_list auxiliary_defines(const struct target *target, enum scope scope,
                                    const bool *inputs) {
    const struct symbols *symbols = &target->symbols;
    const struct node *variant = target->variant->own;
    bool is_variants_task = node_get(variant, scope_keys[scope]);
    bool *varies_outside = symbols_new_set(symbols);
    for (size_t slot = 0; slot < symbols->all.count; slot++)
        varies_outside[slot] = symbol_varies(&symbols->all.items[slot]) && !inputs[slot];
    symbols_spread(symbols, varies_outside);

    struct hash_index variants_own = node_key_index(node_get(variant, "defines"));
    index_list inherited = {0};
    EACH(symbol, symbols->all) {
        if (symbol->scope != SCOPE_CASE || varies_outside[symbol->slot] ||
            (symbol->kind != SYMBOL_DEFINE && symbol->kind != SYMBOL_REPLACED))
            continue;
        const struct symbol *current = symbols_find(symbols, SCOPE_CASE, symbol->name);
        bool follows_variant = is_variants_task || (current && inputs[current->slot]);
        if (symbol->kind == SYMBOL_REPLACED
                ? !follows_variant
                : follows_variant || !key_index_has(&variants_own, symbol->name))
            LIST_ADD(symbols->arena, inherited, symbol->slot);
    }
    hash_index_release(&variants_own);
    return inherited;
}

/* Puts the outer defines before the step's own, except those that the step changes or removes. */
static void inherit_defines(const struct symbols *symbols, struct step *step, index_list outer) {
    index_list all = outer;
    if (node_get(step->own, "defines")) {
        struct hash_index changed = node_key_index(node_get(step->own, "defines"));
        all = (index_list){0};
        EACH(slot, outer)
            if (!key_index_has(&changed, symbols->all.items[*slot].name))
                LIST_ADD(symbols->arena, all, *slot);
        EACH(slot, step->defines)
            LIST_ADD(symbols->arena, all, *slot);
        hash_index_release(&changed);
    }
    step->defines = all;
    EACH(inner, step->steps)
        inherit_defines(symbols, inner, all);
}

/* `inputs` are the names that the results of the setup and the reference depend on. */
static void find_defines(struct target *target, const bool *inputs) {
    if (target->variant->is_reference)
        target->tasks[SCOPE_CASE].root.defines = auxiliary_defines(target, SCOPE_REFERENCE, inputs);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        if (target_has(target, scope))
            inherit_defines(&target->symbols, &target->tasks[scope].root,
                            scope == SCOPE_CASE ? (index_list){0}
                                                : auxiliary_defines(target, scope, inputs));
}

static void mark_arguments(const struct symbols *symbols, argument_specs arguments, bool *set) {
    EACH(argument, arguments) {
        symbols_mark_expr(symbols, argument->type, set);
        symbols_mark_expr(symbols, argument->expr, set);
        EACH(setting, argument->settings)
            symbols_mark_expr(symbols, *setting, set);
        mark_arguments(symbols, argument->members, set);
    }
}

/* Marks the names that decide which function a step runs on which data. */
static void mark_computation(const struct symbols *symbols, const struct step *step, bool *set) {
    template_mark(&step->source, symbols, set);
    EACH(path, step->joined)
        template_mark(path, symbols, set);
    template_mark(&step->kernel, symbols, set);
    mark_arguments(symbols, step->arguments, set);
    for (size_t i = 0; i < COPY_SIZES; i++)
        symbols_mark_expr(symbols, step->sizes[i], set);
    EACH(loop, step->loops)
        symbols_mark(symbols, symbols->axes.items[*loop].members.items[0], set);
}

static void mark_step(const struct symbols *symbols, const struct step *step, bool has_grids,
                      bool *set) {
    mark_computation(symbols, step, set);
    symbols_mark_expr(symbols, step->stream, set);
    symbols_mark_expr(symbols, step->device, set);
    if (!step_has_program(step))
        return;
    EACH(flag, step->flags)
        template_mark(flag, symbols, set);
    EACH(lib, step->libs)
        template_mark(lib, symbols, set);
    EACH(define, step->defines)
        symbols_mark(symbols, *define, set);
    symbols_mark(symbols, step->compiler, set);
    symbols_mark(symbols, step->launch.threads, set);
    if (step->launch.pin && !has_grids)
        symbols_mark(symbols, step->launch.pin, set);
    if (step->kind != OPERATION_KERNEL)
        return;
    if (step->launch.cluster)
        symbols_mark(symbols, shape_product_slot(step->launch.cluster), set);
    if (step->launch.cooperative)
        symbols_mark(symbols, step->launch.cooperative, set);
    if (step->launch.carveout)
        symbols_mark(symbols, step->launch.carveout, set);
    symbols_mark(symbols, shape_product_slot(step->launch.grid), set);
    if (languages[step->language]->specializes)
        return;
    symbols_mark(symbols, step->launch.shared, set);
    symbols_mark(symbols, shape_product_slot(step->launch.block), set);
}

static void mark_contents(const struct symbols *symbols, const struct buffer_spec *buffer,
                          bool *set) {
    const struct expr *all[] = {buffer->type, buffer->count,   buffer->from,
                                buffer->to,   buffer->formula, buffer->imaginary};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        symbols_mark_expr(symbols, all[i], set);
    EACH(dimension, buffer->shape)
        symbols_mark_expr(symbols, *dimension, set);
    template_mark(&buffer->file, symbols, set);
    template_mark(&buffer->expected, symbols, set);
}

/* Marks the names that can change the jobs. It does not look behind one that is already marked. */
static void mark_reached(const struct target *target, bool *reached) {
    const struct symbols *symbols = &target->symbols;
    const size_t modes[] = {target->cache, target->timer, target->compile_cache};
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        symbols_mark(symbols, modes[i], reached);
    if (target->graph)
        symbols_mark(symbols, target->graph, reached);
    if (target->devices)
        symbols_mark(symbols, target->devices, reached);
    EACH(buffer, target->buffers) {
        mark_contents(symbols, buffer, reached);
        symbols_mark(symbols, buffer->placement, reached);
        if (buffer->numa)
            symbols_mark(symbols, buffer->numa, reached);
        if (buffer->pages)
            symbols_mark(symbols, buffer->pages, reached);
        symbols_mark_expr(symbols, buffer->device, reached);
        symbols_mark_expr(symbols, buffer->rtol, reached);
        symbols_mark_expr(symbols, buffer->atol, reached);
    }
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        EACH(step, target->tasks[scope].all)
            mark_step(symbols, *step, backends[target->tasks[scope].backend]->has_grids, reached);
}

static void find_reached(struct target *target) {
    const struct symbols *symbols = &target->symbols;
    mark_reached(target, target->reached = symbols_new_set(symbols));
    /* Under `also_check`, a case's axes keep their values, and the other entries have their own. */
    EACH(entry, target->also_check) {
        bool *reached = symbols_new_set(symbols);
        EACH(symbol, symbols->all)
            reached[symbol->slot] = symbol->axis != NO_AXIS && symbol->kind != SYMBOL_LOOP;
        EACH(other, target->also_check)
            reached[other->slot] = other != entry;
        mark_reached(target, reached);
        entry->changes_jobs = reached[entry->slot];
    }
}

/* The names that need an axis which the work does not reach, or a name that is absent. */
static bool *find_unset(const struct target *target, bool with_absent) {
    const struct symbols *symbols = &target->symbols;
    bool *unset = symbols_new_set(symbols);
    for (size_t slot = 0; slot < symbols->all.count; slot++)
        unset[slot] = (with_absent && symbols->all.items[slot].kind == SYMBOL_ABSENT) ||
                      (symbols->all.items[slot].axis != NO_AXIS && !target->reached[slot]);
    symbols_spread(symbols, unset);
    return unset;
}

static void find_applying(struct target *target) {
    const bool *unset = find_unset(target, true);
    target->applies = symbols_new_set(&target->symbols);
    EACH(symbol, target->symbols.all)
        target->applies[symbol->slot] = !symbol_is_outside_case(symbol) &&
                                        symbol->kind != SYMBOL_BUFFER_COUNT &&
                                        symbol->scope == SCOPE_CASE &&
                                        (target->reached[symbol->slot] ||
                                         (symbol->kind != SYMBOL_BUILT_IN && !unset[symbol->slot]));
}

static bool add_to_problem(struct target *target, const struct node *node, bool *inputs,
                           struct error *error) {
    const struct lookup_scope lookup = {&target->symbols, SCOPE_CASE, .sees_foreign = true};
    struct expr *name;
    if (!lookup_expr(&lookup, node, &name, error))
        return false;
    if (name->kind != EXPR_NAME)
        return error_at(error, node->at, "'problem' lists names, and this is not one");
    target->problem[name->slot] = true;
    symbols_mark(&target->symbols, name->slot, inputs);
    return true;
}

/* An auxiliary task that inherits the kernel's args also gets the launch's numbers. Its result need
 * not depend on them, so they are not marked. */
static void mark_auxiliary(const struct symbols *symbols, const struct task *task, bool *inputs) {
    bool inherits = !task->root.is_group && !node_get(task->root.own, "args");
    bool *left_out = symbols_new_set(symbols), *marked = symbols_new_set(symbols);
    for (size_t slot = 0; inherits && slot < symbols->all.count; slot++)
        marked[slot] = left_out[slot] =
            symbols->all.items[slot].is_of_launch && symbols->all.items[slot].scope == SCOPE_CASE;
    EACH(step, task->all)
        mark_computation(symbols, *step, marked);
    for (size_t slot = 0; slot < symbols->all.count; slot++)
        inputs[slot] |= marked[slot] && !left_out[slot];
}

/* Sets `problem`. `inputs` gets those names, and all that the auxiliary tasks depend on. */
static void find_problem(struct target *target, bool *inputs, struct errors *errors) {
    const struct symbols *symbols = &target->symbols;
    EACH(buffer, target->buffers)
        if (buffer->role != ROLE_SCRATCH)
            mark_contents(symbols, buffer, inputs);
    for (enum scope scope = SCOPE_SETUP; scope < SCOPE_COUNT; scope++)
        mark_auxiliary(symbols, &target->tasks[scope], inputs);
    const struct node *stated = node_get(target->variant->section, "problem");
    const struct node *list = node_as_list(symbols->arena, stated);
    target->problem = stated ? symbols_new_set(symbols) : inputs;
    EACH(item, list->items)
        errors_try(errors, add_to_problem(target, *item, inputs, errors->error));
}

/* Keeps the conditions that apply, and adds the names that they use to `wanted`. */
static void read_conditions(struct target *target, bool *wanted, struct errors *errors) {
    const struct symbols *symbols = &target->symbols;
    const struct lookup_scope lookup = {symbols, SCOPE_CASE, .sees_foreign = true};
    const struct node *list =
        node_as_list(symbols->arena, node_get(target->variant->section, "where"));
    bool *lacking = symbols_new_set(symbols);
    for (size_t slot = 0; slot < symbols->all.count; slot++)
        lacking[slot] = symbol_is_outside_case(&symbols->all.items[slot]);
    symbols_spread(symbols, lacking);
    EACH(item, list->items) {
        struct condition condition = {0};
        if (!errors_try(errors, lookup_expr(&lookup, *item, &condition.expr, errors->error)) ||
            symbols_expr_names(symbols, condition.expr, lacking))
            continue;
        symbols_mark_expr(symbols, condition.expr, wanted);
        LIST_ADD(symbols->arena, target->conditions, condition);
    }
}

/* Places the axes that the symbol needs, and then its own. Returns the symbol's depth: how many
 * axes must be set before it has a value. `depths` keeps each symbol's depth plus 1. */
static size_t place_symbol(struct target *target, size_t slot, size_t *depths) {
    const struct symbols *symbols = &target->symbols;
    const struct symbol *symbol = &symbols->all.items[slot];
    if (depths[slot])
        return depths[slot] - 1;
    size_t depth = 0;
    depths[slot] = 1;
    EACH(used, symbol->uses) {
        size_t other = place_symbol(target, *used, depths);
        depth = other > depth ? other : depth;
    }
    depths[slot] = depth + 1;
    if (symbol->axis == NO_AXIS)
        return depth;
    LIST_ADD(symbols->arena, target->axes, (size_t)symbol->axis);
    EACH(member, symbols->axes.items[symbol->axis].members) {
        depths[*member] = target->axes.count + 1;
        LIST_ADD(symbols->arena, target->members, *member);
    }
    return target->axes.count;
}

static size_t depth_of(struct target *target, const struct expr *expr, size_t *depths) {
    size_t depth = expr->kind == EXPR_NAME ? place_symbol(target, expr->slot, depths) : 0;
    EACH(operand, expr->operands) {
        size_t other = depth_of(target, *operand, depths);
        depth = other > depth ? other : depth;
    }
    return depth;
}

static void place_axes(struct target *target, const bool *set, size_t *depths) {
    for (int users_own = 1; users_own >= 0; users_own--)
        EACH(symbol, target->symbols.all)
            if (symbol->axis != NO_AXIS && symbol->kind != SYMBOL_LOOP && set[symbol->slot] &&
                symbol_is_param_or_define(symbol) == users_own)
                place_symbol(target, symbol->slot, depths);
}

/* Axes that only `where` uses come last, so an iterator can stop at the first value that passes. */
static void order_axes(struct target *target, const bool *wanted) {
    const struct symbols *symbols = &target->symbols;
    size_t *depths = arena_new(symbols->arena, symbols->all.count, sizeof *depths);
    place_axes(target, target->reached, depths);
    place_axes(target, wanted, depths);
    EACH(condition, target->conditions)
        condition->depth = depth_of(target, condition->expr, depths);
}

static bool reads_device(const struct target *target, const bool *set) {
    return set[target->device_kind] || memchr(set + target->limits, true, LIMIT_COUNT);
}

bool *target_names_on_limits(const struct target *target) {
    bool *set = symbols_new_set(&target->symbols);
    memset(set + target->limits, true, LIMIT_COUNT);
    symbols_spread(&target->symbols, set);
    return set;
}

/* A case's id is made from axes and plain values, so that `n: 5` and `n: [5]` name the same case. A
 * problem's size that follows the device counts too, or unequal work would be compared. */
static void find_identity(struct target *target) {
    const struct symbols *symbols = &target->symbols;
    bool *follows_device = target_names_on_limits(target);
    follows_device[target->device_kind] = true;
    symbols_spread(symbols, follows_device);
    EACH(symbol, symbols->all) {
        bool identifies = symbol->axis != NO_AXIS ||
                          (follows_device[symbol->slot]
                               ? target->problem[symbol->slot] && symbol_is_param_or_define(symbol)
                               : !symbol->uses.count);
        if (identifies && target->applies[symbol->slot])
            LIST_ADD(symbols->arena, target->identity, symbol->slot);
    }
}

/* An amount of work is unknown if it depends on an axis that the target does not reach. */
static void find_declared(struct target *target) {
    const struct symbols *symbols = &target->symbols;
    const bool *unset = find_unset(target, false);
    target->declared = symbols_new_set(symbols);
    for (enum work kind = 0; kind < WORK_COUNT; kind++) {
        if (symbols_expr_names(symbols, target->work[kind], unset))
            target->work[kind] = NULL;
        symbols_mark_expr(symbols, target->work[kind], target->declared);
    }
}

void target_find_dependencies(struct target *target, struct errors *errors) {
    const struct symbols *symbols = &target->symbols;
    bool *inputs = symbols_new_set(symbols), *wanted = symbols_new_set(symbols);
    find_problem(target, inputs, errors);
    read_conditions(target, wanted, errors);
    find_defines(target, inputs);
    find_reached(target);
    order_axes(target, wanted);
    find_applying(target);
    find_declared(target);
    find_identity(target);
    target->needs_device = reads_device(target, target->reached) || reads_device(target, wanted);
}
