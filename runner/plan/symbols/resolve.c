/* Binds the symbols' own expressions, and puts the symbols in the order of what they need. */
#include "experiment/yaml/limits.h"
#include "plan/symbols/lookup.h"

/* Adds the slots that it names, and gives its height. */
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
        if (owner->kind <= SYMBOL_DEFINE && !string_starts(error->hint, "did you mean"))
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

struct resolving {
    struct symbols *symbols;
    struct errors *errors;
    size_t *heights; /* by slot: of its own expressions, and once closed of all that it needs */
    enum { UNSEEN, OPEN, CLOSED } * visits;
    index_list path;
};

static void bind_to(struct resolving *resolving, size_t slot, struct expr *expr) {
    struct symbols *symbols = resolving->symbols;
    struct symbol *owner = &symbols->all.items[slot];
    if (!expr)
        return;
    if (!errors_try(resolving->errors,
                    bind_value(symbols, owner, expr, resolving->errors->error))) {
        owner->is_broken = true;
        return;
    }
    size_t height = add_uses(symbols->arena, expr, &owner->uses);
    resolving->heights[slot] =
        height > resolving->heights[slot] ? height : resolving->heights[slot];
}

/* Each member of an axis needs what any of them does. */
static void bind_axis(struct resolving *resolving, const struct axis *axis) {
    struct symbol *all = resolving->symbols->all.items;
    size_t first = axis->members.items[0];
    EACH(choice, axis->choices) {
        for (size_t i = 0; i < axis->members.count; i++)
            bind_to(resolving, first, choice->values[i]);
        bind_to(resolving, first, choice->to);
        bind_to(resolving, first, choice->step);
    }
    EACH(member, axis->members) {
        all[*member].uses = all[first].uses;
        resolving->heights[*member] = resolving->heights[first];
    }
}

static bool refuse_cycle(const struct resolving *resolving, size_t slot, struct error *error) {
    const struct symbol *all = resolving->symbols->all.items;
    struct text chain = {0};
    EACH(step, resolving->path)
        if (chain.length || *step == slot)
            text_format(&chain, "%s needs ", all[*step].name);
    error_at(error, all[slot].at, "'%s' depends on itself", all[slot].name);
    error_hint(error, "%s%s", text_string(&chain), all[slot].name);
    text_release(&chain);
    return false;
}

static bool refuse_chain(const struct symbol *symbol, struct error *error) {
    return error_at(error, symbol->at, "'%s' is in a chain of over %d names and operators",
                    symbol->name, LONGEST_CHAIN);
}

/* Evaluating recurses as this does, so the bound on a chain is one on the stack. */
static bool close_symbol(struct resolving *resolving, size_t slot, struct error *error) {
    struct symbols *symbols = resolving->symbols;
    struct symbol *symbol = &symbols->all.items[slot];
    if (resolving->visits[slot] != UNSEEN)
        return resolving->visits[slot] == CLOSED || refuse_cycle(resolving, slot, error);
    resolving->visits[slot] = OPEN;
    LIST_ADD(symbols->arena, resolving->path, slot);
    bool ok = resolving->path.count <= LONGEST_CHAIN || refuse_chain(symbol, error);
    size_t below = 0;
    EACH(used, symbol->uses) {
        ok = ok && close_symbol(resolving, *used, error);
        below = resolving->heights[*used] > below ? resolving->heights[*used] : below;
    }
    /* Only where the bound is first passed, and not again at each name after that. */
    resolving->heights[slot] += below;
    if (ok && below <= LONGEST_CHAIN && resolving->heights[slot] > LONGEST_CHAIN)
        ok = refuse_chain(symbol, error);
    if (!ok)
        symbol->uses.count = 0;
    resolving->path.count--;
    resolving->visits[slot] = CLOSED;
    LIST_ADD(symbols->arena, symbols->order, slot);
    return ok;
}

void symbols_resolve(struct symbols *symbols, struct errors *errors) {
    size_t count = symbols->all.count;
    struct arena scratch = {0};
    struct resolving resolving = {symbols, errors, arena_new(&scratch, count, sizeof(size_t)),
                                  .visits = arena_new(&scratch, count, sizeof *resolving.visits)};
    for (size_t slot = 0; slot < count; slot++)
        bind_to(&resolving, slot, symbols->all.items[slot].expr);
    EACH(axis, symbols->axes)
        bind_axis(&resolving, axis);
    for (size_t slot = 0; slot < count; slot++)
        errors_note(errors, close_symbol(&resolving, slot, errors->error));
    arena_release(&scratch);
}
