#include "matrix/declare.h"

#include <ctype.h>
#include <string.h>

#include "base/element.h"
#include "experiment/sections.h"

static bool is_tuple(const struct node *node) {
    return node->kind == NODE_MAP && !node_is_range(node);
}

bool node_is_axis(const struct node *node) {
    return node->kind == NODE_LIST || node_is_range(node);
}

/* An identifier, a file name such as table.npy, or a type such as unsigned int. */
static bool looks_like_word(const char *text) {
    enum element_type type;
    if (element_type_named(text, &type))
        return true;
    const char *end = text;
    while (char_in_identifier(*end) || *end == '.')
        end++;
    return !*end && (isalpha((unsigned char)*text) || *text == '_') &&
           !string_starts(text, "device.");
}

static const char *word_in(const struct node *node, const struct reading *reading, bool in_list) {
    enum element_type type;
    if (!node->text)
        return NULL;
    EACH(word, reading->vocabulary)
        if (strcasecmp(*word, node->text) == 0)
            return *word;
    bool is_word = reading->all_are_words ||
                   (strchr(node->text, ' ') && element_type_named(node->text, &type)) ||
                   (reading->identifiers_are_words && (in_list || node->replaces) &&
                    looks_like_word(node->text));
    return is_word ? node->text : NULL;
}

static struct expr *read_scalar(struct arena *arena, const struct node *node,
                                const struct reading *reading, bool in_list, struct error *error) {
    const char *word = word_in(node, reading, in_list);
    if (word)
        return expr_literal(arena, value_word(word), node->at);
    struct expr *expr = node_expr(arena, node, error);
    if (!expr || !reading->rounds_up)
        return expr;
    struct expr *call = arena_new(arena, 1, sizeof *call);
    *call = (struct expr){EXPR_CALL, node->at, .name = "ceil"};
    LIST_ADD(arena, call->operands, expr);
    return call;
}

static bool read_range(struct arena *arena, const struct node *node, struct choice *choice,
                       struct error *error) {
    if (!fields_check(node, range_fields, "a range", 0, error))
        return false;
    const struct node *times = node_get(node, "times");
    if (times && node_get(node, "step"))
        return error_at(error, node->at, "a range takes 'step' or 'times', not both");
    const struct node *step = times ? times : field_get(arena, node, range_fields, "step");
    choice->multiplies = times != NULL;
    choice->values[0] = node_expr(arena, node_get(node, "from"), error);
    choice->to = choice->values[0] ? node_expr(arena, node_get(node, "to"), error) : NULL;
    choice->step = choice->to ? node_expr(arena, step, error) : NULL;
    return choice->step != NULL;
}

/* `keys` name the members in an item that is a map. Those of a shape may be left out, for 1. */
static bool read_choice(struct arena *arena, const struct node *item, string_list keys,
                        bool is_shape, const struct reading *reading, struct choice *choice,
                        struct error *error) {
    choice->values = arena_new(arena, keys.count, sizeof *choice->values);
    for (size_t i = 0; i < keys.count; i++)
        choice->values[i] = expr_literal(arena, value_integer(1), item->at);
    if (node_is_range(item))
        return read_range(arena, item, choice, error);
    if (!is_tuple(item))
        return (choice->values[0] = read_scalar(arena, item, reading, true, error)) != NULL;
    if (is_shape && !fields_check(item, shape_fields, "a shape", 0, error))
        return false;
    for (size_t i = 0; i < keys.count; i++) {
        const struct node *value = node_get(item, keys.items[i]);
        if (value && !(choice->values[i] = read_scalar(arena, value, reading, true, error)))
            return false;
    }
    return true;
}

static bool add_axis(struct symbols *symbols, struct symbol symbol, const struct node *node,
                     string_list keys, string_list names, const struct reading *reading,
                     struct error *error) {
    struct arena *arena = symbols->arena;
    if (symbol.scope != SCOPE_CASE && symbol.kind != SYMBOL_LOOP) {
        error_at(error, node->at, "'%s' cannot be an axis in a step, a setup or a reference",
                 symbol.name);
        return error_hint(error, "give it a single value, which may name a parameter");
    }
    struct axis axis = {symbol.name, symbol.at, .members = {0}};
    const struct node *items = node_as_list(arena, node);
    if (!items->items.count && symbol.kind != SYMBOL_LOOP)
        return error_at(error, node->at, "the list of '%s' is empty, so there would be no cases",
                        symbol.name);
    EACH(item, items->items) {
        struct choice choice = {0};
        if (!read_choice(arena, *item, keys, keys.items != names.items, reading, &choice, error))
            return false;
        LIST_ADD(arena, axis.choices, choice);
    }
    symbol.axis = (int)symbols->axes.count;
    EACH(name, names) {
        symbol.name = *name;
        LIST_ADD(arena, axis.members, symbols_add(symbols, symbol));
    }
    LIST_ADD(arena, symbols->axes, axis);
    return true;
}

static string_list names_in(struct arena *arena, const char *name, const struct node *node) {
    string_list names = {0};
    if (node->items.count && is_tuple(node->items.items[0]))
        EACH(entry, node->items.items[0]->entries)
            LIST_ADD(arena, names, entry->key->text);
    if (!names.count)
        LIST_ADD(arena, names, name);
    return names;
}

static bool check_tuples(struct arena *arena, const struct node *list, string_list names,
                         const struct reading *reading, struct error *error) {
    bool are_tuples = list->items.count && is_tuple(list->items.items[0]);
    EACH(item, list->items) {
        size_t shared = 0;
        EACH(name, names)
            shared += node_get(*item, *name) != NULL;
        if (is_tuple(*item) && !reading->identifiers_are_words)
            return error_at(error, (*item)->at, "expected a value or a range, and this is a map");
        if (is_tuple(*item) == are_tuples &&
            (!are_tuples || (shared == names.count && shared == (*item)->entries.count)))
            continue;
        error_at(error, (*item)->at, "in a list of maps, every item must set the same names");
        return error_hint(error, "the first sets %s", strings_join(arena, names, ", "));
    }
    return true;
}

bool declare(struct symbols *symbols, struct symbol symbol, const struct node *node,
             const struct reading *reading, struct error *error) {
    if (is_tuple(node)) {
        error_at(error, node->at, "'%s' is a map, but no range", symbol.name);
        return error_hint(error, "a range is {from: 1, to: 8}; a list of maps sets names together");
    }
    if (node_is_axis(node)) {
        string_list names = names_in(symbols->arena, symbol.name, node);
        return check_tuples(symbols->arena, node, names, reading, error) &&
               add_axis(symbols, symbol, node, names, names, reading, error);
    }
    symbol.expr = read_scalar(symbols->arena, node, reading, false, error);
    if (symbol.expr)
        symbols_add(symbols, symbol);
    return symbol.expr != NULL;
}

bool declare_shape(struct symbols *symbols, struct symbol symbol, const struct node *node,
                   const struct reading *reading, struct error *error) {
    struct arena *arena = symbols->arena;
    string_list keys = {0}, names = {0};
    for (const struct field *field = shape_fields; field->name; field++) {
        LIST_ADD(arena, keys, field->name);
        LIST_ADD(arena, names, arena_format(arena, "%s_%s", symbol.name, field->name));
    }
    if (node_is_axis(node))
        return add_axis(symbols, symbol, node, keys, names, reading, error);
    if (!is_tuple(node))
        node = node_with(arena, NULL, node_scalar(arena, "x", node->at), node);
    if (!fields_check(node, shape_fields, "a shape", 0, error))
        return false;
    for (size_t i = 0; i < keys.count; i++) {
        symbol.name = names.items[i];
        if (!declare(symbols, symbol, field_get(arena, node, shape_fields, keys.items[i]), reading,
                     error))
            return false;
    }
    return true;
}

size_t declare_literal(struct symbols *symbols, struct symbol symbol, struct value value) {
    symbol.expr = expr_literal(symbols->arena, value, symbol.at);
    return symbols_add(symbols, symbol);
}

static void relocate(struct expr *expr, struct location at) {
    expr->at = at;
    EACH(operand, expr->operands)
        relocate(*operand, at);
}

size_t declare_formula(struct symbols *symbols, struct symbol symbol, const char *formula) {
    struct error unused;
    symbol.expr = expr_parse(symbols->arena, formula, symbol.at, &unused);
    relocate(symbol.expr, symbol.at);
    return symbols_add(symbols, symbol);
}

string_list declared_names(struct arena *arena, const struct entry *entry) {
    return names_in(arena, entry->key->text, entry->value);
}

/* The word that a value plainly is, be it a type, in quotes or in a list; else NULL. */
static const char *plain_word(struct arena *arena, const struct node *value, bool in_list) {
    static const struct reading reading = {.identifiers_are_words = true};
    enum element_type type;
    struct error unused;
    struct expr *expr = value ? read_scalar(arena, value, &reading, in_list, &unused) : NULL;
    if (expr && expr->value.kind == VALUE_WORD)
        return expr->value.word;
    return expr && element_type_named(value->text, &type) ? value->text : NULL;
}

void declared_words(struct arena *arena, const struct entry *entry, const char *name,
                    string_list *words) {
    bool is_named = string_equal(entry->key->text, name);
    for (const struct node *node = entry->value; node; node = node->replaces) {
        if (!is_named && !(node->items.count && is_tuple(node->items.items[0])))
            continue;
        const struct node *items = node_as_list(arena, node);
        EACH(item, items->items) {
            const struct node *value = is_tuple(*item) ? node_get(*item, name) : *item;
            const char *word = plain_word(arena, value, node->kind == NODE_LIST);
            if (word)
                strings_add_once(arena, words, word);
        }
    }
}
