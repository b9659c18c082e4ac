#include "plan/symbols/symbols.h"

/* Another variant's names are in a scope that no other sees. */
static const size_t FOREIGN_SCOPE = SIZE_MAX;

static uint64_t key_of(size_t scope, const char *name) {
    return hash_string(scope, name);
}

void symbols_release(struct symbols *symbols) {
    hash_index_release(&symbols->slots);
}

size_t symbols_add(struct symbols *symbols, struct symbol symbol) {
    size_t scope = symbol.kind == SYMBOL_FOREIGN ? FOREIGN_SCOPE : symbol.scope;
    symbol.axis = symbol.expr ? NO_AXIS : symbol.axis;
    if (symbol.kind != SYMBOL_REPLACED)
        hash_index_add(&symbols->slots, key_of(scope, symbol.name), symbols->all.count);
    LIST_ADD(symbols->arena, symbols->all, symbol);
    return symbols->all.count - 1;
}

size_t symbols_add_scope(struct symbols *symbols, size_t outer) {
    LIST_ADD(symbols->arena, symbols->outer_scopes, outer);
    return SCOPE_COUNT + symbols->outer_scopes.count - 1;
}

size_t symbols_outer_scope(const struct symbols *symbols, size_t scope) {
    return scope < SCOPE_COUNT ? SCOPE_CASE : symbols->outer_scopes.items[scope - SCOPE_COUNT];
}

static struct symbol *find_in(const struct symbols *symbols, size_t scope, const char *name) {
    size_t slot;
    return hash_index_find(&symbols->slots, key_of(scope, name), &slot) ? &symbols->all.items[slot]
                                                                        : NULL;
}

struct symbol *symbols_find(const struct symbols *symbols, size_t scope, const char *name) {
    struct symbol *symbol = name ? find_in(symbols, scope, name) : NULL;
    return symbol || scope == SCOPE_CASE
               ? symbol
               : symbols_find(symbols, symbols_outer_scope(symbols, scope), name);
}

struct symbol *symbols_find_foreign(const struct symbols *symbols, const char *name) {
    return find_in(symbols, FOREIGN_SCOPE, name);
}

bool *symbols_new_set(const struct symbols *symbols) {
    return arena_new(symbols->arena, symbols->all.count, sizeof(bool));
}

void symbols_mark(const struct symbols *symbols, size_t slot, bool *set) {
    if (set[slot])
        return;
    set[slot] = true;
    EACH(used, symbols->all.items[slot].uses)
        symbols_mark(symbols, *used, set);
}

void symbols_mark_expr(const struct symbols *symbols, const struct expr *expr, bool *set) {
    if (!expr)
        return;
    if (expr->kind == EXPR_NAME && expr->slot < symbols->all.count)
        symbols_mark(symbols, expr->slot, set);
    EACH(operand, expr->operands)
        symbols_mark_expr(symbols, *operand, set);
}

void symbols_spread(const struct symbols *symbols, bool *set) {
    EACH(slot, symbols->order)
        EACH(used, symbols->all.items[*slot].uses)
            set[*slot] |= set[*used];
}

bool symbols_expr_names(const struct symbols *symbols, const struct expr *expr, const bool *set) {
    if (!expr)
        return false;
    bool found = expr->kind == EXPR_NAME && expr->slot < symbols->all.count && set[expr->slot];
    EACH(operand, expr->operands)
        found = found || symbols_expr_names(symbols, *operand, set);
    return found;
}

bool symbol_varies(const struct symbol *symbol) {
    return symbol->axis != NO_AXIS || symbol->kind == SYMBOL_GIVEN || symbol->kind == SYMBOL_ABSENT;
}
