#include "plan/symbols/lookup.h"

#include "base/dtype.h"
#include "experiment/yaml/scalar.h"

/* Some names for expr_bind, and the slot that each stands for. */
struct selection {
    const struct view *view;
    struct arena arena;
    struct expr_names names;
    index_list slots;
    bool has_broken;
};

static const struct symbol *find_symbol(const struct view *view, const char *name) {
    const struct symbols *symbols = view->symbols;
    const struct symbol *symbol = symbols_find(symbols, view->scope, name);
    if (symbol && view->refines && symbol->scope == view->scope && !symbol_is_users(symbol))
        symbol = symbols_find(symbols, symbols_outer_scope(symbols, view->scope), name);
    if (symbol && symbol->is_stand_in)
        symbol = symbols_find(symbols, SCOPE_CASE, name);
    return !symbol && view->sees_foreign ? symbols_find_foreign(symbols, name) : symbol;
}

static void select_slot(struct selection *selection, struct expr_name name, size_t slot) {
    LIST_ADD(&selection->arena, selection->names.names, name);
    LIST_ADD(&selection->arena, selection->slots, slot);
}

static void select_symbol(struct selection *selection, const struct symbol *symbol) {
    select_slot(selection, (struct expr_name){symbol->name, symbol->words},
                (size_t)(symbol - selection->view->symbols->all.items));
}

static void select_extra(struct selection *selection, size_t position) {
    const struct view *view = selection->view;
    select_slot(selection, (struct expr_name){.name = view->extras.items[position]},
                view->symbols->all.count + position);
}

static void select_mentioned(struct selection *selection, const struct expr *expr) {
    EACH(operand, expr->operands)
        select_mentioned(selection, *operand);
    if (expr->kind != EXPR_NAME)
        return;
    int extra = strings_find(selection->view->extras, expr->name);
    const struct symbol *symbol = find_symbol(selection->view, expr->name);
    if (extra >= 0) {
        select_extra(selection, (size_t)extra);
    } else if (symbol) {
        select_symbol(selection, symbol);
        selection->has_broken |= symbol->is_broken;
    }
}

static void select_all(struct selection *selection) {
    const struct view *view = selection->view;
    selection->names.names.count = selection->slots.count = 0;
    /* Advice lists the user's own first, and none of those that only ksweep's formulas name. */
    for (int users_own = 1; users_own >= 0; users_own--)
        EACH(symbol, view->symbols->all)
            if (symbol_is_users(symbol) == users_own && !string_starts(symbol->name, "launch.") &&
                find_symbol(view, symbol->name) == symbol)
                select_symbol(selection, symbol);
    for (size_t i = 0; i < view->extras.count; i++)
        select_extra(selection, i);
}

static void translate_slots(struct expr *expr, const index_list *slots) {
    if (expr->kind == EXPR_NAME && expr->slot < slots->count)
        expr->slot = slots->items[expr->slot];
    EACH(operand, expr->operands)
        translate_slots(*operand, slots);
}

/* The names that it mentions are nearly always enough, which keeps the cost of one expression
 * apart from the size of the file. All are needed for another name's word, and for advice. */
bool view_bind(const struct view *view, struct expr *expr, struct error *error) {
    struct selection selection = {view, .names = {.words = view->symbols->words}};
    select_mentioned(&selection, expr);
    bool is_bound = expr_bind(expr, &selection.names, error);
    if (!is_bound && !selection.has_broken) {
        select_all(&selection);
        is_bound = expr_bind(expr, &selection.names, error);
    }
    if (is_bound)
        translate_slots(expr, &selection.slots);
    else
        *expr = (struct expr){EXPR_LITERAL, .at = expr->at};
    arena_release(&selection.arena);
    return is_bound || selection.has_broken;
}

bool view_expr(const struct view *view, const struct node *node, struct expr **expr,
               struct error *error) {
    struct arena *arena = view->symbols->arena;
    *expr = NULL;
    if (!node)
        return true;
    const char *type =
        node->text && !string_is_identifier(node->text) ? dtype_spelling(node->text) : NULL;
    *expr = type ? expr_literal(arena, value_word(type), node->at) : node_expr(arena, node, error);
    return *expr && view_bind(view, *expr, error);
}

bool view_type(const struct view *view, const struct node *node, struct expr **expr,
               struct error *error) {
    if (view_expr(view, node, expr, error))
        return true;
    if (!node->text || !string_is_identifier(node->text))
        return false;
    struct arena *arena = view->symbols->arena;
    string_list types = {0}, known = dtype_names(arena);
    for (enum dtype type = 0; type < TYPE_COUNT; type++)
        LIST_ADD(arena, types, dtypes[type].name);
    EACH(symbol, view->symbols->all)
        if (symbol_is_users(symbol) && symbol->words.count)
            LIST_ADD(arena, known, symbol->name);
    error_at(error, node->at, "unknown type '%s'", node->text);
    return error_suggest(error, node->text, strings_closest(known, node->text) ? known : types);
}
