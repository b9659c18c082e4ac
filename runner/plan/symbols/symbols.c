#include "plan/symbols/symbols.h"

#include "base/dtype.h"
#include "experiment/yaml/limits.h"
#include "experiment/yaml/scalar.h"

/* Another variant's names are in a scope that no other sees. */
static const size_t FOREIGN_SCOPE = SIZE_MAX;

size_t symbols_add(struct symbols *symbols, struct symbol symbol) {
    size_t scope = symbol.kind == SYMBOL_FOREIGN ? FOREIGN_SCOPE : symbol.scope;
    symbol.slot = symbols->all.count;
    symbol.axis = symbol.expr ? NO_AXIS : symbol.axis;
    if (symbol.kind != SYMBOL_REPLACED)
        hash_index_add(&symbols->slots, hash_string(scope, symbol.name), symbol.slot);
    LIST_ADD(symbols->arena, symbols->all, symbol);
    return symbol.slot;
}

size_t symbols_add_scope(struct symbols *symbols, size_t outer) {
    LIST_ADD(symbols->arena, symbols->outer_scopes, outer);
    return SCOPE_COUNT + symbols->outer_scopes.count - 1;
}

static size_t outer_scope(const struct symbols *symbols, size_t scope) {
    return scope_is_of_step(scope) ? symbols->outer_scopes.items[scope - SCOPE_COUNT] : SCOPE_CASE;
}

static struct symbol *find_in(const struct symbols *symbols, size_t scope, const char *name) {
    size_t slot;
    return hash_index_find(&symbols->slots, hash_string(scope, name), &slot)
               ? &symbols->all.items[slot]
               : NULL;
}

struct symbol *symbols_find(const struct symbols *symbols, size_t scope, const char *name) {
    struct symbol *symbol = name ? find_in(symbols, scope, name) : NULL;
    return symbol || scope == SCOPE_CASE ? symbol
                                         : symbols_find(symbols, outer_scope(symbols, scope), name);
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
        symbol = symbols_find(symbols, outer_scope(symbols, lookup->scope), name);
    if (symbol && symbol->is_stand_in)
        symbol = symbols_find(symbols, SCOPE_CASE, name);
    return !symbol && lookup->sees_foreign ? symbols_find_foreign(symbols, name) : symbol;
}

static void select_slot(struct visible_names *visible, struct expr_name name, size_t slot) {
    LIST_ADD(&visible->arena, visible->names.names, name);
    LIST_ADD(&visible->arena, visible->slots, slot);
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
        select_slot(visible, (struct expr_name){symbol->name, symbol->words}, symbol->slot);
        visible->has_broken |= symbol->is_broken;
    }
}

static void select_all(struct visible_names *visible) {
    const struct lookup_scope *lookup = visible->lookup;
    visible->names.names.count = visible->slots.count = 0;
    /* Hints list the user's names first, and leave out those that only ksweep's formulas use. */
    for (int users_own = 1; users_own >= 0; users_own--)
        EACH(symbol, lookup->symbols->all)
            if (symbol_is_users(symbol) == users_own && !string_starts(symbol->name, "launch.") &&
                find_symbol(lookup, symbol->name) == symbol)
                select_slot(visible, (struct expr_name){symbol->name, symbol->words}, symbol->slot);
    for (size_t i = 0; i < lookup->extras.count; i++)
        select_extra(visible, i);
}

static void translate_slots(struct expr *expr, const index_list *slots) {
    if (expr->kind == EXPR_NAME && expr->slot < slots->count)
        expr->slot = slots->items[expr->slot];
    EACH(operand, expr->operands)
        translate_slots(*operand, slots);
}

/* The names that the expression mentions are nearly always enough, so its cost does not grow with
 * the file. All names are needed only for another name's word, and for hints. */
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

/* Adds the slots that the expression names, and returns the expression's height. */
static size_t add_uses(struct arena *arena, const struct expr *expr, index_list *uses) {
    size_t height = 0;
    if (expr->kind == EXPR_NAME && !(uses->count && uses->items[uses->count - 1] == expr->slot))
        LIST_ADD(arena, *uses, expr->slot);
    EACH(operand, expr->operands) {
        size_t below = add_uses(arena, *operand, uses);
        height = below > height ? below : height;
    }
    return height + 1;
}

/* A lone identifier may be one of ksweep's words in another letter case. But a macro's FLOAT may
 * as well be the source's own token, so there it counts only if the define is used as a type. */
static bool bind_lone_name(const struct lookup_scope *lookup, const struct symbol *owner,
                           struct expr *expr, struct error *error) {
    const char *typed = expr->name, *spelling = strings_spelling(owner->spellings, typed);
    if (!lookup_bind(lookup, expr, error)) {
        expr->value = value_word(spelling);
        if (spelling)
            return true;
        if (owner->kind == SYMBOL_BUILT_IN && owner->words.count)
            return error_suggest(error, typed, owner->words);
        if (symbol_is_param_or_define(owner) && !string_starts(error->hint, "did you mean"))
            error_hint(error, "for a word, write a list of one: [%s]", typed);
        return false;
    }
    if (owner->kind != SYMBOL_DEFINE || spelling || expr->value.kind != VALUE_WORD ||
        string_equal(expr->value.word, typed))
        return true;
    error_at(error, expr->at, "'%s' is ambiguous in a define", typed);
    return error_hint(error, "write %s, or [%s] to pass it on as it is", expr->value.word, typed);
}

static bool bind_value(const struct symbols *symbols, const struct symbol *owner, struct expr *expr,
                       struct error *error) {
    struct lookup_scope lookup = {symbols, owner->scope, .refines = owner->refines};
    bool ok = expr->kind == EXPR_NAME ? bind_lone_name(&lookup, owner, expr, error)
                                      : lookup_bind(&lookup, expr, error);
    /* The top level's value of a define need make no sense in a variant that replaces it. */
    return ok || owner->kind == SYMBOL_REPLACED;
}

void symbols_add_uses(struct symbols *symbols, size_t slot, const struct expr *expr) {
    struct symbol *owner = &symbols->all.items[slot];
    size_t height = expr ? add_uses(symbols->arena, expr, &owner->uses) : 0;
    owner->height = height > owner->height ? height : owner->height;
}

static void bind_to(struct symbols *symbols, size_t slot, struct expr *expr,
                    struct errors *errors) {
    struct symbol *owner = &symbols->all.items[slot];
    if (!expr || errors_try(errors, bind_value(symbols, owner, expr, errors->error)))
        symbols_add_uses(symbols, slot, expr);
    else
        owner->is_broken = true;
}

/* Each member of an axis needs what any of them does. */
static void bind_axis(struct symbols *symbols, const struct axis *axis, struct errors *errors) {
    struct symbol *all = symbols->all.items;
    size_t first = axis->members.items[0];
    EACH(item, axis->items) {
        for (size_t i = 0; i < axis->members.count; i++)
            bind_to(symbols, first, item->values[i], errors);
        bind_to(symbols, first, item->to, errors);
        bind_to(symbols, first, item->step, errors);
    }
    EACH(member, axis->members) {
        all[*member].uses = all[first].uses;
        all[*member].height = all[first].height;
    }
}

void symbols_bind(struct symbols *symbols, struct errors *errors) {
    EACH(symbol, symbols->all)
        bind_to(symbols, symbol->slot, symbol->expr, errors);
    EACH(axis, symbols->axes)
        bind_axis(symbols, axis, errors);
}

struct symbol_walk {
    struct symbols *symbols;
    enum { UNSEEN, OPEN, CLOSED } * visits;
    index_list path;
};

static bool refuse_cycle(const struct symbol_walk *walk, size_t slot, struct error *error) {
    const struct symbol *all = walk->symbols->all.items;
    struct text chain = {0};
    EACH(step, walk->path)
        if (chain.length || *step == slot)
            text_format(&chain, "%s needs ", all[*step].name);
    error_at(error, all[slot].at, "'%s' depends on itself", all[slot].name);
    error_hint(error, "%s%s", text_string(&chain), all[slot].name);
    text_release(&chain);
    return false;
}

static bool refuse_chain(const struct symbol *symbol, struct error *error) {
    return error_at(error, symbol->at, "'%s' is in a chain of over %d names and operators",
                    symbol->name, MAX_EXPRESSION_DEPTH);
}

/* Evaluation recurses as this function does, so the limit on a chain also limits the stack. */
static bool close_symbol(struct symbol_walk *walk, size_t slot, struct error *error) {
    struct symbols *symbols = walk->symbols;
    struct symbol *symbol = &symbols->all.items[slot];
    if (walk->visits[slot] != UNSEEN)
        return walk->visits[slot] == CLOSED || refuse_cycle(walk, slot, error);
    walk->visits[slot] = OPEN;
    LIST_ADD(symbols->arena, walk->path, slot);
    bool ok = walk->path.count <= MAX_EXPRESSION_DEPTH || refuse_chain(symbol, error);
    size_t below = 0;
    EACH(used, symbol->uses) {
        ok = ok && close_symbol(walk, *used, error);
        below = symbols->all.items[*used].height > below ? symbols->all.items[*used].height : below;
    }
    /* The error is reported only at the first name that passes the limit. */
    symbol->height += below;
    if (ok && below <= MAX_EXPRESSION_DEPTH && symbol->height > MAX_EXPRESSION_DEPTH)
        ok = refuse_chain(symbol, error);
    if (!ok)
        symbol->uses.count = 0;
    walk->path.count--;
    walk->visits[slot] = CLOSED;
    LIST_ADD(symbols->arena, symbols->order, slot);
    return ok;
}

void symbols_order(struct symbols *symbols, struct errors *errors) {
    struct arena scratch = {0};
    struct symbol_walk walk = {
        symbols, .visits = arena_new(&scratch, symbols->all.count, sizeof *walk.visits)};
    for (size_t slot = 0; slot < symbols->all.count; slot++)
        errors_note(errors, close_symbol(&walk, slot, errors->error));
    arena_release(&scratch);
}

const char *symbol_label(const struct symbols *symbols, size_t slot) {
    const struct symbol *symbol = &symbols->all.items[slot];
    if (symbol->kind != SYMBOL_PARAM || symbol->axis == NO_AXIS)
        return NULL;
    const struct axis *axis = &symbols->axes.items[symbol->axis];
    if (axis->items.count != 1 || axis->members.count != 1)
        return NULL;
    struct value value = axis->items.items[0].values[0]->value;
    return value.kind == VALUE_WORD ? value.word : NULL;
}
