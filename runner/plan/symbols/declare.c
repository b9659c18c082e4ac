#include "plan/symbols/declare.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "backend/registry.h"
#include "base/dtype.h"
#include "experiment/keys_and_defaults.h"

static const char *const booleans[] = {"true", "false"};

/* An identifier, or a file name such as table.npy. */
static bool looks_like_word(const char *text) {
    const char *end = text;
    while (char_in_identifier(*end) || *end == '.')
        end++;
    return !*end && (isalpha((unsigned char)*text) || *text == '_') &&
           !string_starts(text, "device.");
}

/* A number with one of C's suffixes, such as 1.0f or 10ULL. */
static bool is_c_number(const char *text) {
    const char *digits = text + (*text == '-');
    char *suffix;
    strtod(digits, &suffix);
    return isdigit((unsigned char)digits[*digits == '.']) && *suffix &&
           !(digits[0] == '0' && isdigit((unsigned char)digits[1])) &&
           !suffix[strspn(suffix, strpbrk(digits, ".eEpP") ? "fFlLuU" : "lLuU")];
}

static const char *word_in(const struct node *node, const struct scalar_rules *rules,
                           bool in_list) {
    const char *text = node->text;
    if (!text)
        return NULL;
    const char *known = strings_spelling(rules->keywords, text);
    known = known || !strchr(text, ' ') ? known : dtype_spelling(text);
    if (known)
        return known;
    bool may_be_name = !rules->identifiers_are_words || !(in_list || node->replaces);
    if (rules->all_are_words || (rules->c_numbers_are_words && is_c_number(text)))
        return text;
    if (may_be_name || !looks_like_word(text))
        return NULL;
    known = strings_spelling(rules->spellings, text);
    known = known ? known : strings_spelling(STRINGS(booleans), text);
    return known ? known : text;
}

static struct expr *read_scalar(struct arena *arena, const struct node *node,
                                const struct scalar_rules *rules, bool in_list,
                                struct error *error) {
    const char *word = word_in(node, rules, in_list);
    if (word)
        return expr_literal(arena, value_word(word), node->at);
    struct expr *expr = node_expr(arena, node, error);
    if (!expr || !rules->rounds_up)
        return expr;
    struct expr *call = arena_new(arena, 1, sizeof *call);
    *call = (struct expr){EXPR_CALL, node->at, .name = "ceil"};
    LIST_ADD(arena, call->operands, expr);
    return call;
}

const char *declared_word(struct arena *arena, const struct node *value,
                          const struct scalar_rules *rules, bool in_list) {
    const char *word = word_in(value, rules, in_list);
    if (word || !value->text)
        return word;
    if (*value->text != '\'' && *value->text != '"')
        return dtype_spelling(value->text);
    struct error unused;
    const struct expr *expr = node_expr(arena, value, &unused);
    return expr && expr->value.kind == VALUE_WORD ? expr->value.word : NULL;
}

/* An axis while it is read. In an item that is a map, `keys` name its members. */
struct axis_reader {
    struct symbols *symbols;
    string_list names, keys;
    const struct scalar_rules *rules; /* one for each name */
    struct errors *errors;
    bool is_broken;
};

static struct expr *read_value(struct axis_reader *reader, const struct node *node,
                               const struct scalar_rules *rules) {
    struct expr *expr = NULL;
    reader->is_broken |=
        !node || !errors_try(reader->errors, expr = read_scalar(reader->symbols->arena, node, rules,
                                                                true, reader->errors->error));
    return expr ? expr
                : expr_literal(reader->symbols->arena, (struct value){0}, (struct location){0});
}

static void read_range(struct axis_reader *reader, const struct node *written,
                       struct axis_item *parsed) {
    static const struct scalar_rules numeric = {0};
    struct arena *arena = reader->symbols->arena;
    struct errors *errors = reader->errors;
    const struct node *range = fields_sift(arena, written, range_fields, "a range", 0, errors);
    const struct node *times = node_get(range, "times");
    if (times && node_get(range, "step"))
        errors_try(errors,
                   error_at(errors->error, range->at, "a range takes 'step' or 'times', not both"));
    parsed->multiplies = times != NULL;
    parsed->values[0] = read_value(reader, node_get(range, "from"), &numeric);
    parsed->to = read_value(reader, node_get(range, "to"), &numeric);
    parsed->step =
        read_value(reader, times ? times : field_get(arena, range, range_fields, "step"), &numeric);
}

/* Maps in a list nearly always have their keys in the same order. */
static const struct node *member_of(const struct node *tuple, const char *key, size_t position) {
    const struct entry *entry =
        position < tuple->entries.count ? &tuple->entries.items[position] : NULL;
    return entry && entry->value->kind != NODE_NULL && string_equal(entry->key->text, key)
               ? entry->value
               : node_get(tuple, key);
}

/* A dimension that a shape leaves out is 1. */
static struct axis_item read_item(struct axis_reader *reader, const struct node *item) {
    struct arena *arena = reader->symbols->arena;
    struct axis_item parsed = {.values =
                                   arena_new(arena, reader->keys.count, sizeof *parsed.values)};
    if (node_is_range(item))
        read_range(reader, item, &parsed);
    else if (!node_is_tuple(item))
        parsed.values[0] = read_value(reader, item, reader->rules);
    else if (reader->keys.items != reader->names.items)
        item = fields_sift(arena, item, shape_fields, "a shape", 0, reader->errors);
    for (size_t i = 0; i < reader->keys.count; i++) {
        const struct node *value = parsed.to ? NULL : member_of(item, reader->keys.items[i], i);
        if (value)
            parsed.values[i] = read_value(reader, value, &reader->rules[i]);
        else if (!parsed.values[i])
            parsed.values[i] = expr_literal(arena, value_integer(1), item->at);
    }
    return parsed;
}

static bool check_may_be_axis(struct symbol symbol, const struct node *node, struct error *error) {
    if (symbol.kind == SYMBOL_LOOP)
        return true;
    if (symbol.scope != SCOPE_CASE) {
        error_at(error, node->at, "'%s' cannot be an axis in a step, a setup or a reference",
                 symbol.name);
        return error_hint(error, "give it a single value, which may name a parameter");
    }
    return node->kind != NODE_LIST || node->items.count ||
           error_at(error, node->at, "the list of '%s' is empty, so there would be no cases",
                    symbol.name);
}

static void add_axis(struct axis_reader *reader, struct symbol symbol, const struct node *node) {
    struct symbols *symbols = reader->symbols;
    struct axis axis = {symbol.name, symbol.at, .members = {0}};
    const struct node *items = node_as_list(symbols->arena, node);
    bool is_axis =
        !reader->is_broken &&
        errors_try(reader->errors, check_may_be_axis(symbol, node, reader->errors->error));
    LIST_EXPECT(symbols->arena, axis.items, items->items.count);
    for (size_t i = 0; is_axis && i < items->items.count; i++)
        LIST_ADD(symbols->arena, axis.items, read_item(reader, items->items.items[i]));
    symbol.axis = (int)symbols->axes.count;
    symbol.is_broken = reader->is_broken;
    EACH(name, reader->names) {
        symbol.name = *name;
        symbol.member = axis.members.count;
        if (is_axis)
            LIST_ADD(symbols->arena, axis.members, symbols_add(symbols, symbol));
        else
            declare_broken(symbols, symbol);
    }
    if (is_axis)
        LIST_ADD(symbols->arena, symbols->axes, axis);
}

static bool refuse_unlike(struct arena *arena, const struct node *item, string_list names,
                          struct error *error) {
    error_at(error, item->at, "in a list of maps, every item must set the same names");
    return error_hint(error, "the first sets %s", strings_join(arena, names, ", "));
}

void declare_tuples(struct symbols *symbols, struct symbol symbol, const struct node *list,
                    string_list names, const struct scalar_rules *rules, struct errors *errors) {
    struct axis_reader reader = {symbols, names, names, rules, errors, false};
    EACH(item, list->items) {
        bool is_alike = node_is_tuple(*item) && (*item)->entries.count == names.count;
        for (size_t i = 0; i < names.count; i++)
            is_alike = is_alike && member_of(*item, names.items[i], i);
        if (!is_alike && !reader.is_broken)
            errors_try(errors, refuse_unlike(symbols->arena, *item, names, errors->error));
        reader.is_broken |= !is_alike;
    }
    add_axis(&reader, symbol, list);
}

static bool check_no_tuples(const char *name, const struct node *node, struct error *error) {
    EACH(item, node->items)
        if (node_is_tuple(*item))
            return error_at(error, (*item)->at, "expected a value or a range, and this is a map");
    if (!node_is_tuple(node))
        return true;
    error_at(error, node->at, "'%s' is a map, but no range", name);
    return error_hint(error, "a range is {from: 1, to: 8}; a list of maps sets names together");
}

void declare(struct symbols *symbols, struct symbol symbol, const struct node *node,
             const struct scalar_rules *rules, struct errors *errors) {
    string_list names = {&symbol.name, 1, 0};
    symbol.spellings = rules->spellings;
    bool ok = errors_try(errors, check_no_tuples(symbol.name, node, errors->error));
    if (ok && node_is_axis(node))
        add_axis(&(struct axis_reader){symbols, names, names, rules, errors, false}, symbol, node);
    else if (ok && errors_try(errors, symbol.expr = read_scalar(symbols->arena, node, rules, false,
                                                                errors->error)))
        symbols_add(symbols, symbol);
    else
        declare_broken(symbols, symbol);
}

void declare_shape(struct symbols *symbols, struct symbol symbol, const struct node *node,
                   const struct scalar_rules *rules, struct errors *errors) {
    struct arena *arena = symbols->arena;
    const struct scalar_rules of_each[] = {*rules, *rules, *rules};
    struct axis_reader reader = {symbols, .rules = of_each, .errors = errors};
    for (const struct field *field = shape_fields; field->name; field++) {
        LIST_ADD(arena, reader.keys, field->name);
        LIST_ADD(arena, reader.names, arena_format(arena, "%s_%s", symbol.name, field->name));
    }
    if (node_is_axis(node)) {
        add_axis(&reader, symbol, node);
        return;
    }
    node = node_is_tuple(node) ? fields_sift(arena, node, shape_fields, "a shape", 0, errors)
                               : node_with(arena, NULL, node_scalar(arena, "x", node->at), node);
    for (size_t i = 0; i < reader.keys.count; i++) {
        symbol.name = reader.names.items[i];
        declare(symbols, symbol, field_get(arena, node, shape_fields, reader.keys.items[i]), rules,
                errors);
    }
}

size_t declare_literal(struct symbols *symbols, struct symbol symbol, struct value value) {
    symbol.expr = expr_literal(symbols->arena, value, symbol.at);
    return symbols_add(symbols, symbol);
}

void declare_broken(struct symbols *symbols, struct symbol symbol) {
    symbol.is_broken = true;
    declare_literal(symbols, symbol, (struct value){0});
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

string_list mode_words(struct arena *arena, const char *key) {
    string_list words = {0};
    if (string_equal(key, "backend"))
        return backend_names(arena);
    if (string_equal(key, "cache"))
        return STRINGS(cache_names);
    if (string_equal(key, "compile_cache"))
        return STRINGS(booleans);
    if (string_equal(key, "graph") || string_equal(key, "cooperative") ||
        string_equal(key, "normalized") || string_equal(key, "scaled"))
        return STRINGS(boolean_names);
    if (string_equal(key, "numa"))
        return STRINGS(numa_names);
    if (string_equal(key, "pages"))
        return STRINGS(page_size_names);
    if (string_equal(key, "pin"))
        return STRINGS(pinning_names);
    if (string_equal(key, "filter"))
        return STRINGS(filter_names);
    if (string_equal(key, "edge"))
        return STRINGS(edge_names);
    if (string_equal(key, "timer"))
        for (enum timer timer = 0; timer < TIMER_CUPTI; timer++)
            LIST_ADD(arena, words, timer_names[timer]);
    if (string_equal(key, "placement")) {
        for (enum placement placement = 0; placement < PLACEMENT_COUNT; placement++)
            LIST_ADD(arena, words, placement_names[placement]);
        LIST_ADD(arena, words, "local");
    }
    return words;
}
