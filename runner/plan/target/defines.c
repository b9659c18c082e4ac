/* Which defines each step is compiled with. */
#include "plan/target/target.h"

/* What a setup or a reference takes from the case: the problem's defines, and the constants around
 * where it is written. What a variant changes is how it computes, and must not leak into the truth
 * that it is held to. */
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
    for (size_t slot = 0; slot < symbols->all.count; slot++) {
        const struct symbol *symbol = &symbols->all.items[slot];
        if (symbol->scope != SCOPE_CASE || varies_outside[slot] ||
            (symbol->kind != SYMBOL_DEFINE && symbol->kind != SYMBOL_REPLACED))
            continue;
        const struct symbol *current = symbols_find(symbols, SCOPE_CASE, symbol->name);
        bool follows_variant =
            is_variants_task || (current && inputs[current - symbols->all.items]);
        if (symbol->kind == SYMBOL_REPLACED
                ? !follows_variant
                : follows_variant || !key_index_has(&variants_own, symbol->name))
            LIST_ADD(symbols->arena, inherited, slot);
    }
    hash_index_release(&variants_own);
    return inherited;
}

/* Puts those of `outer` that the step neither changes nor removes before its own. */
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

void target_find_defines(struct target *target, const bool *inputs) {
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        if (target_has(target, scope))
            inherit_defines(&target->symbols, &target->tasks[scope].root,
                            scope == SCOPE_CASE ? (index_list){0}
                                                : auxiliary_defines(target, scope, inputs));
}
