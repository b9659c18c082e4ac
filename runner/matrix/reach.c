/* Which names matter to what: to the work, to the problem, to a helper, to each condition. */
#include <string.h>

#include "experiment/field.h"
#include "matrix/family.h"

/* What decides which function a step runs on which data. */
static void mark_meaning(const struct symbols *symbols, const struct step *step, bool *set) {
    template_mark(&step->source, symbols, set);
    template_mark(&step->kernel, symbols, set);
    EACH(argument, step->arguments) {
        symbols_mark_expr(symbols, argument->type, set);
        symbols_mark_expr(symbols, argument->expr, set);
    }
    for (size_t i = 0; i < COPY_SIZES; i++)
        symbols_mark_expr(symbols, step->sizes[i], set);
    EACH(loop, step->loops)
        symbols_mark(symbols, symbols->axes.items[*loop].members.items[0], set);
}

static void mark_step(const struct symbols *symbols, const struct step *step, bool *set) {
    enum { PRODUCT = 3 };
    mark_meaning(symbols, step, set);
    symbols_mark_expr(symbols, step->stream, set);
    if (!step_has_program(step))
        return;
    EACH(flag, step->flags)
        template_mark(flag, symbols, set);
    EACH(lib, step->libs)
        template_mark(lib, symbols, set);
    EACH(define, step->defines)
        symbols_mark(symbols, *define, set);
    const size_t slots[] = {step->compiler, step->launch.threads, step->launch.shared,
                            step->launch.block + PRODUCT, step->launch.grid + PRODUCT};
    for (size_t i = 0; i < (step->kind == OPERATION_KERNEL ? COUNT_OF(slots) : 2); i++)
        symbols_mark(symbols, slots[i], set);
}

static void mark_contents(const struct symbols *symbols, const struct buffer_recipe *buffer,
                          bool *set) {
    const struct expr *all[] = {buffer->type, buffer->count, buffer->from, buffer->to,
                                buffer->formula};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        symbols_mark_expr(symbols, all[i], set);
    template_mark(&buffer->file, symbols, set);
    template_mark(&buffer->expected, symbols, set);
}

static void find_reached(struct family *family) {
    const struct symbols *symbols = &family->symbols;
    bool *reached = family->reached = symbols_new_set(symbols);
    const size_t modes[] = {family->cache, family->timer, family->compile_cache};
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        symbols_mark(symbols, modes[i], reached);
    EACH(buffer, family->buffers) {
        mark_contents(symbols, buffer, reached);
        symbols_mark(symbols, buffer->placement, reached);
        symbols_mark_expr(symbols, buffer->rtol, reached);
        symbols_mark_expr(symbols, buffer->atol, reached);
    }
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        EACH(step, family->tasks[scope].all)
            mark_step(symbols, *step, reached);
}

static bool applies(const struct family *family, size_t slot) {
    const struct symbol *all = family->symbols.all.items;
    if (all[slot].kind >= SYMBOL_ABSENT || all[slot].scope != SCOPE_CASE ||
        (all[slot].kind == SYMBOL_BUILT_IN && !family->reached[slot]))
        return false;
    for (size_t other = 0; other < family->symbols.all.count && !family->reached[slot]; other++)
        if (all[slot].needs[other] && (all[other].kind == SYMBOL_ABSENT ||
                                       (all[other].axis != NO_AXIS && !family->reached[other])))
            return false;
    return true;
}

/* Sets `problem`, and `inputs` to that and all else that the helpers' results depend on. */
static bool find_problem(struct family *family, bool *inputs, struct error *error) {
    const struct symbols *symbols = &family->symbols;
    EACH(buffer, family->buffers)
        if (buffer->role != ROLE_SCRATCH)
            mark_contents(symbols, buffer, inputs);
    for (enum scope scope = SCOPE_SETUP; scope < SCOPE_COUNT; scope++)
        EACH(step, family->tasks[scope].all)
            mark_meaning(symbols, *step, inputs);
    const struct node *stated = node_get(family->variant->section, "problem");
    const struct node *list = node_as_list(symbols->arena, stated);
    struct expr_names names = symbols_names(symbols, SCOPE_CASE, true);
    family->problem = stated ? symbols_new_set(symbols) : inputs;
    EACH(item, list->items) {
        struct expr *name;
        if (!family_expr(family, *item, &names, &name, error))
            return false;
        if (name->kind != EXPR_NAME)
            return error_at(error, (*item)->at, "'problem' lists names, and this is not one");
        family->problem[name->slot] = true;
        symbols_mark(symbols, name->slot, inputs);
    }
    return true;
}

static bool varies_only_within(const struct symbols *symbols, size_t slot, const bool *allowed) {
    for (size_t other = 0; other < symbols->all.count; other++)
        if (symbols->all.items[slot].needs[other] && symbol_varies(&symbols->all.items[other]) &&
            !allowed[other])
            return false;
    return true;
}

/* A helper gets its own defines, the problem's, and the constants around where it is written. What
 * a variant changes is how it computes, and must not leak into the truth that it is held to. */
static bool helper_inherits(const struct family *family, enum scope scope, size_t slot,
                            const bool *inputs) {
    const struct symbols *symbols = &family->symbols;
    const struct symbol *symbol = &symbols->all.items[slot];
    const struct symbol *current = symbols_find(symbols, SCOPE_CASE, symbol->name);

    bool is_variants_helper =
        node_get(family->variant->own, scope == SCOPE_SETUP ? "setup" : "reference");
    bool follows_variant = is_variants_helper || (current && inputs[current - symbols->all.items]);
    bool is_variants = node_entry(node_get(family->variant->own, "defines"), symbol->name);
    bool is_wanted =
        symbol->kind == SYMBOL_REPLACED ? !follows_variant : follows_variant || !is_variants;
    return is_wanted && varies_only_within(symbols, slot, inputs);
}

/* Whether the step, or one around it, gives the define another value or removes it. */
static bool is_overridden(const struct family *family, const struct task *task,
                          const struct step *step, const struct symbol *symbol) {
    EACH(each, task->all)
        if ((*each)->scope > symbol->scope &&
            symbols_scope_sees(&family->symbols, step->scope, (*each)->scope) &&
            node_entry(node_get((*each)->own, "defines"), symbol->name))
            return true;
    return false;
}

static void find_defines(struct family *family, enum scope scope, struct step *step,
                         const bool *inputs) {
    const struct symbols *symbols = &family->symbols;
    for (size_t slot = 0; slot < symbols->all.count; slot++) {
        const struct symbol *symbol = &symbols->all.items[slot];
        bool is_borrowed = scope != SCOPE_CASE && symbol->scope == SCOPE_CASE;
        if ((symbol->kind == SYMBOL_DEFINE || (symbol->kind == SYMBOL_REPLACED && is_borrowed)) &&
            symbols_scope_sees(symbols, step->scope, symbol->scope) &&
            !is_overridden(family, &family->tasks[scope], step, symbol) &&
            (!is_borrowed || helper_inherits(family, scope, slot, inputs)))
            LIST_ADD(symbols->arena, step->defines, slot);
    }
}

/* Keeps the conditions that apply, and adds the names that they use to `wanted`. */
static bool read_conditions(struct family *family, bool *wanted, struct error *error) {
    const struct symbols *symbols = &family->symbols;
    struct expr_names names = symbols_names(symbols, SCOPE_CASE, true);
    const struct node *list =
        node_as_list(symbols->arena, node_get(family->variant->section, "where"));
    EACH(item, list->items) {
        struct condition condition = {0};
        if (!family_expr(family, *item, &names, &condition.expr, error))
            return false;
        bool *used = symbols_new_set(symbols), is_applied = true;
        symbols_mark_expr(symbols, condition.expr, used);
        for (size_t slot = 0; slot < symbols->all.count; slot++)
            is_applied &= !used[slot] || symbols->all.items[slot].kind < SYMBOL_ABSENT;
        if (!is_applied)
            continue;
        symbols_mark_expr(symbols, condition.expr, wanted);
        LIST_ADD(symbols->arena, family->conditions, condition);
    }
    return true;
}

/* Puts an axis after those that its values depend on. `depths` count from 1, by axis. */
static void place_axis(struct family *family, size_t axis, size_t *depths) {
    const struct symbols *symbols = &family->symbols;
    const index_list *members = &symbols->axes.items[axis].members;
    if (depths[axis])
        return;
    for (size_t slot = 0; slot < symbols->all.count; slot++) {
        int other = symbols->all.items[slot].axis;
        if (symbols->all.items[members->items[0]].needs[slot] && other != NO_AXIS &&
            other != (int)axis)
            place_axis(family, (size_t)other, depths);
    }
    LIST_ADD(symbols->arena, family->axes, axis);
    depths[axis] = family->axes.count;
    EACH(member, *members) {
        LIST_ADD(symbols->arena, family->members, *member);
        family->has_duplicates |= !family->reached[*member];
    }
}

static void order_axes(struct family *family, const bool *wanted) {
    const struct symbols *symbols = &family->symbols;
    size_t *depths = arena_new(symbols->arena, symbols->axes.count, sizeof *depths);
    for (int users_own = 1; users_own >= 0; users_own--)
        for (size_t slot = 0; slot < symbols->all.count; slot++) {
            const struct symbol *symbol = &symbols->all.items[slot];
            if (symbol->axis != NO_AXIS && symbol->kind != SYMBOL_LOOP &&
                (wanted[slot] || family->reached[slot]) &&
                (symbol->kind <= SYMBOL_DEFINE) == users_own)
                place_axis(family, (size_t)symbol->axis, depths);
        }
    EACH(condition, family->conditions) {
        bool *used = symbols_new_set(symbols);
        symbols_mark_expr(symbols, condition->expr, used);
        for (size_t slot = 0; slot < symbols->all.count; slot++) {
            int axis = symbols->all.items[slot].axis;
            if (used[slot] && axis != NO_AXIS && depths[axis] > condition->depth)
                condition->depth = depths[axis];
        }
    }
}

static bool reads_device(const struct family *family, const bool *set) {
    return memchr(set + family->device, true, DEVICE_NAMES) != NULL;
}

/* Axes and what is written as a plain value, so that `n: 5` and `n: [5]` name the same case. Also a
 * problem's size that follows the device, or two machines' different work would be compared. */
static bool identifies_case(const struct family *family, size_t slot) {
    const struct symbol *symbol = &family->symbols.all.items[slot];
    size_t needs = 0;
    for (size_t other = 0; other < family->symbols.all.count; other++)
        needs += symbol->needs[other];
    if (symbol->axis == NO_AXIS && reads_device(family, symbol->needs))
        return family->applies[slot] && family->problem[slot] && symbol->kind <= SYMBOL_DEFINE;
    return family->applies[slot] && (symbol->axis != NO_AXIS || needs == 1);
}

/* An amount that depends on an axis which the family does not have is unknown. */
static void find_declared(struct family *family) {
    const struct symbols *symbols = &family->symbols;
    family->declared = symbols_new_set(symbols);
    for (enum work kind = 0; kind < WORK_COUNT; kind++) {
        bool *used = symbols_new_set(symbols);
        symbols_mark_expr(symbols, family->work[kind], used);
        for (size_t slot = 0; slot < symbols->all.count; slot++)
            if (used[slot] && symbols->all.items[slot].axis != NO_AXIS && !family->reached[slot])
                family->work[kind] = NULL;
        symbols_mark_expr(symbols, family->work[kind], family->declared);
    }
}

bool family_find_reach(struct family *family, struct error *error) {
    const struct symbols *symbols = &family->symbols;
    bool *inputs = symbols_new_set(symbols), *wanted = symbols_new_set(symbols);
    if (!find_problem(family, inputs, error) || !read_conditions(family, wanted, error))
        return false;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        EACH(step, family->tasks[scope].all)
            find_defines(family, scope, *step, inputs);
    find_reached(family);
    order_axes(family, wanted);
    family->applies = symbols_new_set(symbols);
    find_declared(family);
    for (size_t slot = 0; slot < symbols->all.count; slot++) {
        family->applies[slot] = applies(family, slot);
        if (identifies_case(family, slot))
            LIST_ADD(symbols->arena, family->identity, slot);
    }
    family->needs_device = reads_device(family, family->reached) || reads_device(family, wanted);
    return true;
}
