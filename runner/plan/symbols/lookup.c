#include "plan/symbols/lookup.h"

#include "base/dtype.h"
#include "experiment/yaml/scalar.h"

/* Some names for expr_bind, and the slot that each stands for. */
struct visible_names {
    const struct lookup_scope *lookup;
    struct arena arena;
    struct expr_names names;
    index_list slots;
    bool has_broken;
};

static const struct symbol *find_symbol(const struct lookup_scope *lookup, const char *name) {
    const struct symbols *symbols = lookup->symbols;
    const struct symbol *symbol = symbols_find(symbols, lookup->scope, name);
    if (symbol && lookup->refines && symbol->scope == lookup->scope && !symbol_is_users(symbol))
        symbol = symbols_find(symbols, symbols_outer_scope(symbols, lookup->scope), name);
    if (symbol && symbol->is_stand_in)
        symbol = symbols_find(symbols, SCOPE_CASE, name);
    return !symbol && lookup->sees_foreign ? symbols_find_foreign(symbols, name) : symbol;
}

static void select_slot(struct visible_names *visible, struct expr_name name, size_t slot) {
    LIST_ADD(&visible->arena, visible->names.names, name);
    LIST_ADD(&visible->arena, visible->slots, slot);
}

static void select_symbol(struct visible_names *visible, const struct symbol *symbol) {
    select_slot(visible, (struct expr_name){symbol->name, symbol->words},
                (size_t)(symbol - visible->lookup->symbols->all.items));
}

static void select_extra(struct visible_names *visible, size_t position) {
    const struct lookup_scope *lookup = visible->lookup;
    select_slot(visible, (struct expr_name){.name = lookup->extras.items[position]},
                lookup->symbols->all.count + position);
}

static void select_mentioned(struct visible_names *visible, const struct expr *expr) {
    EACH(operand, expr->operands)
        select_mentioned(visible, *operand);
    if (expr->kind != EXPR_NAME)
        return;
    int extra = strings_find(visible->lookup->extras, expr->name);
    const struct symbol *symbol = find_symbol(visible->lookup, expr->name);
    if (extra >= 0) {
        select_extra(visible, (size_t)extra);
    } else if (symbol) {
        select_symbol(visible, symbol);
        visible->has_broken |= symbol->is_broken;
    }
}

static void select_all(struct visible_names *visible) {
    const struct lookup_scope *lookup = visible->lookup;
    visible->names.names.count = visible->slots.count = 0;
    /* Advice lists the user's own first, and none of those that only ksweep's formulas name. */
    for (int users_own = 1; users_own >= 0; users_own--)
        EACH(symbol, lookup->symbols->all)
            if (symbol_is_users(symbol) == users_own && !string_starts(symbol->name, "launch.") &&
                find_symbol(lookup, symbol->name) == symbol)
                select_symbol(visible, symbol);
    for (size_t i = 0; i < lookup->extras.count; i++)
        select_extra(visible, i);
}

static void translate_slots(struct expr *expr, const index_list *slots) {
    if (expr->kind == EXPR_NAME && expr->slot < slots->count)
        expr->slot = slots->items[expr->slot];
    EACH(operand, expr->operands)
        translate_slots(*operand, slots);
}

/* The names that it mentions are nearly always enough, which keeps the cost of one expression
 * apart from the size of the file. All are needed for another name's word, and for advice. */
bool lookup_bind(const struct lookup_scope *lookup, struct expr *expr, struct error *error) {
    struct visible_names visible = {lookup, .names = {.words = lookup->symbols->words}};
    select_mentioned(&visible, expr);
    bool is_bound = expr_bind(expr, &visible.names, error);
    if (!is_bound && !visible.has_broken) {
        select_all(&visible);
        is_bound = expr_bind(expr, &visible.names, error);
    }
    if (is_bound)
        translate_slots(expr, &visible.slots);
    else
        *expr = (struct expr){EXPR_LITERAL, .at = expr->at};
    arena_release(&visible.arena);
    return is_bound || visible.has_broken;
}

bool lookup_expr(const struct lookup_scope *lookup, const struct node *node, struct expr **expr,
                 struct error *error) {
    struct arena *arena = lookup->symbols->arena;
    *expr = NULL;
    if (!node)
        return true;
    const char *type =
        node->text && !string_is_identifier(node->text) ? dtype_spelling(node->text) : NULL;
    *expr = type ? expr_literal(arena, value_word(type), node->at) : node_expr(arena, node, error);
    return *expr && lookup_bind(lookup, *expr, error);
}

bool lookup_type(const struct lookup_scope *lookup, const struct node *node, struct expr **expr,
                 struct error *error) {
    if (lookup_expr(lookup, node, expr, error))
        return true;
    if (!node->text || !string_is_identifier(node->text))
        return false;
    struct arena *arena = lookup->symbols->arena;
    string_list types = {0}, known = dtype_names(arena);
    for (enum dtype type = 0; type < TYPE_COUNT; type++)
        LIST_ADD(arena, types, dtypes[type].name);
    EACH(symbol, lookup->symbols->all)
        if (symbol_is_users(symbol) && symbol->words.count)
            LIST_ADD(arena, known, symbol->name);
    error_at(error, node->at, "unknown type '%s'", node->text);
    return error_suggest(error, node->text, strings_closest(known, node->text) ? known : types);
}
