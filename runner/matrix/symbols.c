#include "matrix/symbols.h"

size_t symbols_add(struct symbols *symbols, struct symbol symbol) {
    symbol.axis = symbol.expr ? NO_AXIS : symbol.axis;
    LIST_ADD(symbols->arena, symbols->all, symbol);
    return symbols->all.count - 1;
}

size_t symbols_add_scope(struct symbols *symbols, size_t outer) {
    LIST_ADD(symbols->arena, symbols->outer_scopes, outer);
    return SCOPE_COUNT + symbols->outer_scopes.count - 1;
}

bool symbols_scope_sees(const struct symbols *symbols, size_t scope, size_t outer) {
    while (scope != outer && scope >= SCOPE_COUNT)
        scope = symbols->outer_scopes.items[scope - SCOPE_COUNT];
    return scope == outer || outer == SCOPE_CASE;
}

static bool is_visible(const struct symbols *symbols, const struct symbol *symbol, size_t scope,
                       bool with_foreign) {
    return symbols_scope_sees(symbols, scope, symbol->scope) && symbol->kind != SYMBOL_REPLACED &&
           (symbol->kind != SYMBOL_FOREIGN || with_foreign);
}

struct symbol *symbols_find(const struct symbols *symbols, size_t scope, const char *name) {
    for (size_t slot = symbols->all.count; slot--;) {
        struct symbol *symbol = &symbols->all.items[slot];
        if (is_visible(symbols, symbol, scope, false) && string_equal(symbol->name, name))
            return symbol;
    }
    return NULL;
}

struct expr_names symbols_names(const struct symbols *symbols, size_t scope, bool with_foreign) {
    struct expr_names names = {.words = symbols->words};
    EACH(symbol, symbols->all)
        LIST_ADD(symbols->arena, names.names,
                 (struct expr_name){is_visible(symbols, symbol, scope, with_foreign) ? symbol->name
                                                                                     : NULL,
                                    symbol->words});
    return names;
}

bool *symbols_new_set(const struct symbols *symbols) {
    return arena_new(symbols->arena, symbols->all.count, sizeof(bool));
}

void symbols_mark(const struct symbols *symbols, size_t slot, bool *set) {
    for (size_t other = 0; other < symbols->all.count; other++)
        set[other] |= symbols->all.items[slot].needs[other];
}

void symbols_mark_expr(const struct symbols *symbols, const struct expr *expr, bool *set) {
    if (!expr)
        return;
    if (expr->kind == EXPR_NAME && expr->slot < symbols->all.count)
        symbols_mark(symbols, expr->slot, set);
    EACH(operand, expr->operands)
        symbols_mark_expr(symbols, *operand, set);
}

bool symbol_varies(const struct symbol *symbol) {
    return symbol->axis != NO_AXIS || symbol->kind == SYMBOL_GIVEN || symbol->kind == SYMBOL_ABSENT;
}

typedef LIST(struct expr *) expr_list;

static expr_list axis_expressions(struct arena *arena, const struct axis *axis) {
    expr_list all = {0};
    EACH(choice, axis->choices) {
        for (size_t i = 0; i < axis->members.count; i++)
            LIST_ADD(arena, all, choice->values[i]);
        if (choice->to) {
            LIST_ADD(arena, all, choice->to);
            LIST_ADD(arena, all, choice->step);
        }
    }
    return all;
}

static bool bind_value(struct expr *expr, const struct expr_names *names,
                       const struct symbol *owner, struct error *error) {
    if (expr_bind(expr, names, error))
        return true;
    if (expr->kind == EXPR_NAME && owner->kind == SYMBOL_BUILT_IN && owner->words.count)
        return error_suggest(error, expr->name, owner->words);
    if (expr->kind == EXPR_NAME && owner->kind <= SYMBOL_DEFINE &&
        !string_starts(error->hint, "did you mean"))
        error_hint(error, "for a word, write a list of one: [%s]", expr->name);
    return false;
}

/* `views` keeps each scope's names. */
static struct expr_names names_for(const struct symbols *symbols, const struct symbol *symbol,
                                   struct expr_names *views) {
    if (!symbol->refines && views[symbol->scope].names.count)
        return views[symbol->scope];
    struct expr_names names = symbols_names(symbols, symbol->scope, false);
    if (!symbol->refines)
        return views[symbol->scope] = names;
    for (size_t slot = 0; slot < names.names.count; slot++) {
        const struct symbol *other = &symbols->all.items[slot];
        if (other->scope == symbol->scope && other->kind > SYMBOL_DEFINE &&
            other->kind != SYMBOL_LOOP)
            names.names.items[slot].name = NULL;
    }
    return names;
}

/* Sets `needs` to the names that each symbol uses directly. */
static bool bind_all(struct symbols *symbols, struct error *error) {
    struct expr_names *views =
        arena_new(symbols->arena, SCOPE_COUNT + symbols->outer_scopes.count, sizeof *views);
    EACH(symbol, symbols->all) {
        struct expr_names names = names_for(symbols, symbol, views);
        symbol->needs = symbols_new_set(symbols);
        if (symbol->expr && !bind_value(symbol->expr, &names, symbol, error)) {
            if (symbol->kind != SYMBOL_REPLACED)
                return false;
            symbol->expr = expr_literal(symbols->arena, (struct value){0}, symbol->at);
        }
        expr_mark_names(symbol->expr, symbol->needs);
    }
    EACH(axis, symbols->axes) {
        struct expr_names names =
            names_for(symbols, &symbols->all.items[axis->members.items[0]], views);
        expr_list expressions = axis_expressions(symbols->arena, axis);
        EACH(expr, expressions) {
            if (!bind_value(*expr, &names, &symbols->all.items[axis->members.items[0]], error))
                return false;
            EACH(member, axis->members)
                expr_mark_names(*expr, symbols->all.items[*member].needs);
        }
    }
    return true;
}

enum visit { UNSEEN, OPEN, CLOSED };

static bool report_cycle(struct symbols *symbols, const index_list *path, size_t slot,
                         struct error *error) {
    struct text chain = {0};
    EACH(step, *path)
        if (chain.length || *step == slot)
            text_format(&chain, "%s needs ", symbols->all.items[*step].name);
    const struct symbol *symbol = &symbols->all.items[slot];
    error_at(error, symbol->at, "'%s' depends on itself", symbol->name);
    return error_hint(error, "%s%s", text_finish(&chain, symbols->arena), symbol->name);
}

static bool close_needs(struct symbols *symbols, size_t slot, enum visit *visits, index_list *path,
                        struct error *error) {
    if (visits[slot] != UNSEEN)
        return visits[slot] == CLOSED || report_cycle(symbols, path, slot, error);
    visits[slot] = OPEN;
    LIST_ADD(symbols->arena, *path, slot);
    bool *needs = symbols->all.items[slot].needs;
    for (size_t other = 0; other < symbols->all.count; other++) {
        if (!needs[other])
            continue;
        if (!close_needs(symbols, other, visits, path, error))
            return false;
        symbols_mark(symbols, other, needs);
    }
    needs[slot] = true;
    path->count--;
    visits[slot] = CLOSED;
    return true;
}

bool symbols_resolve(struct symbols *symbols, struct error *error) {
    enum { MOST_SYMBOLS = 2000 }; /* `needs` grows with the square */
    if (symbols->all.count > MOST_SYMBOLS)
        return error_at(error, symbols->all.items[MOST_SYMBOLS].at,
                        "a variant may have %d names in all", MOST_SYMBOLS);
    if (!bind_all(symbols, error))
        return false;
    enum visit *visits = arena_new(symbols->arena, symbols->all.count, sizeof *visits);
    index_list path = {0};
    for (size_t slot = 0; slot < symbols->all.count; slot++)
        if (!close_needs(symbols, slot, visits, &path, error))
            return false;
    return true;
}
