/* `also_check`: other values of a case's names, at which it is checked but not timed. */
#include "experiment/keys.h"
#include "plan/target/target.h"

enum { MAX_COMBINATIONS = 1000 };

static bool refuse_name(const struct target *target, const struct node *key, struct error *error) {
    string_list names = {0};
    EACH(symbol, target->symbols.all)
        if (symbol->scope == SCOPE_CASE && symbol->kind <= SYMBOL_DEFINE)
            LIST_ADD(target->symbols.arena, names, symbol->name);
    error_at(error, key->at, "'%s' is no parameter or define", key->text);
    return error_suggest(error, key->text, names);
}

static bool read_value(struct target *target, const struct node *node, struct other_values *entry,
                       struct error *error) {
    const struct lookup_scope lookup = {&target->symbols, .scope = SCOPE_CASE};
    struct expr *value;
    if (node->kind != NODE_SCALAR) {
        error_at(error, node->at, "also_check takes a value or a list of values, and this is %s",
                 node_kind_phrase(node));
        return error_hint(error, "write them out, as in [1, 1000, n - 1]");
    }
    if (!lookup_expr(&lookup, node, &value, error))
        return false;
    LIST_ADD(target->symbols.arena, entry->values, value);
    return true;
}

/* A name that only other variants have is left out. */
void target_read_also_check(struct target *target, struct errors *errors) {
    const struct node *map = node_get(target->variant->section, "also_check");
    struct error *error = errors->error;
    size_t count = 1;
    for (size_t i = 0; map && i < map->entries.count; i++) {
        const struct entry *entry = &map->entries.items[i];
        const struct symbol *symbol = symbols_find(&target->symbols, SCOPE_CASE, entry->key->text);
        if (!symbol || symbol->kind > SYMBOL_DEFINE) {
            errors_try(errors, name_index_find(target->name_index, entry->key->text).is_declared ||
                                   refuse_name(target, entry->key, error));
            continue;
        }
        struct other_values others = {.slot = (size_t)(symbol - target->symbols.all.items)};
        const struct node *list = node_as_list(target->symbols.arena, entry->value);
        EACH(item, list->items)
            errors_try(errors, read_value(target, *item, &others, error));
        if (!others.values.count || count > MAX_COMBINATIONS)
            continue;
        LIST_ADD(target->symbols.arena, target->also_check, others);
        errors_try(errors, (count *= others.values.count) <= MAX_COMBINATIONS ||
                               error_at(error, map->at, "also_check may have %d combinations",
                                        MAX_COMBINATIONS));
    }
    target->other_value_count = target->also_check.count ? count : 0;
}

bool target_pin_other_values(struct target *target, size_t combination, struct text *values,
                             struct error *error) {
    struct arena arena = {0};
    struct value *chosen = arena_new(&arena, target->also_check.count, sizeof *chosen);
    bool ok = true;
    for (size_t i = 0; ok && i < target->also_check.count; i++) {
        const struct other_values *entry = &target->also_check.items[i];
        ok = bindings_evaluate(&target->bindings,
                               entry->values.items[combination % entry->values.count], &chosen[i],
                               error);
        combination /= entry->values.count;
        text_format(values, "%s%s = ", i ? ", " : "", target->symbols.all.items[entry->slot].name);
        value_print(values, chosen[i]);
    }
    for (size_t i = 0; ok && i < target->also_check.count; i++)
        bindings_pin(&target->bindings, target->also_check.items[i].slot, chosen[i]);
    arena_release(&arena);
    EACH(condition, target->conditions) {
        bool holds = false;
        ok = ok && bindings_test(&target->bindings, condition->expr, &holds, error) &&
             (holds || error_set(error, "a condition under 'where' rules it out"));
    }
    return ok;
}
