/* Declares every name that a family's expressions can use, but for the launch's. */
#include "backend/backend.h"
#include "experiment/sections.h"
#include "matrix/declare.h"
#include "matrix/family.h"
#include "results/columns.h"

static const char *const valued_keys[] = {[SYMBOL_PARAM] = "params", [SYMBOL_DEFINE] = "defines"};
static const struct reading user_reading = {.identifiers_are_words = true};

static bool is_reserved(const char *name) {
    static const char *const names[] = {
        "variant", "backend", "device",  "cache", "compiler", "compile_cache", "threads", "block",
        "block_x", "block_y", "block_z", "grid",  "grid_x",   "grid_y",        "grid_z",  "and",
        "or",      "not",     "in",      "if",    "else",
    };
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
        if (string_equal(name, measures[measure].name))
            return true;
    return strings_find(STRINGS(names), name) >= 0;
}

static bool check_name(struct family *family, const char *name, size_t scope, struct location at,
                       struct error *error) {
    if (!string_is_identifier(name)) {
        error_at(error, at, "'%s' cannot be a name", name);
        return error_hint(error, "use letters, digits and underscores, and start with a letter");
    }
    const struct symbol *other = symbols_find(&family->symbols, scope, name);
    bool is_observed = strings_find(family->experiment->protocol.observed, name) >= 0;
    if (is_reserved(name) || is_observed ||
        (other && other->kind > SYMBOL_DEFINE && other->kind != SYMBOL_LOOP)) {
        error_at(error, at, "the name '%s' is taken by ksweep", name);
        return error_hint(error, "choose another, such as my_%s", name);
    }
    if (!other || other->scope != scope)
        return true;
    error_at(error, at, "'%s' is declared twice", name);
    return error_hint(error, "it is also on line %u; a define needs no parameter of the same name",
                      other->at.line);
}

typedef LIST(const struct entry *) entry_list;

/* The params and defines of the top level and of every variant. */
static entry_list all_entries(struct family *family) {
    entry_list entries = {0};
    const struct experiment *experiment = family->experiment;
    for (size_t i = 0; i <= experiment->variants.count; i++)
        for (size_t kind = 0; kind < COUNT_OF(valued_keys); kind++) {
            const struct node *section =
                i ? experiment->variants.items[i - 1].own : experiment->root;
            const struct node *map = node_get(section, valued_keys[kind]);
            if (map)
                EACH(entry, map->entries)
                    LIST_ADD(family->symbols.arena, entries, entry);
        }
    return entries;
}

static bool declare_entry(struct family *family, const struct entry *entry, struct symbol symbol,
                          struct error *error) {
    if (entry->value->kind == NODE_NULL)
        return (symbol.scope != SCOPE_CASE && symbol.kind != SYMBOL_LOOP) ||
               error_at(error, entry->key->at, "'%s' has no value", entry->key->text);
    string_list names = declared_names(family->symbols.arena, entry);
    EACH(name, names)
        if (!check_name(family, *name, symbol.scope, entry->key->at, error))
            return false;
    symbol.name = entry->key->text;
    symbol.at = entry->key->at;
    bool is_lone = symbol.kind == SYMBOL_LOOP && entry->value->kind == NODE_SCALAR;
    return declare(&family->symbols, symbol,
                   is_lone ? node_as_list(family->symbols.arena, entry->value) : entry->value,
                   &user_reading, error);
}

static bool declare_user_names(struct family *family, struct step *step, struct error *error) {
    static const char *const keys[] = {"for", "params", "defines"};
    static const enum symbol_kind kinds[] = {SYMBOL_LOOP, SYMBOL_PARAM, SYMBOL_DEFINE};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct node *map = node_get(step->own, keys[i]);
        for (size_t j = 0; map && j < map->entries.count; j++) {
            size_t axis = family->symbols.axes.count;
            if (!declare_entry(family, &map->entries.items[j],
                               (struct symbol){.kind = kinds[i], .scope = step->scope}, error))
                return false;
            if (kinds[i] == SYMBOL_LOOP)
                LIST_ADD(family->symbols.arena, step->loops, axis);
        }
    }
    return true;
}

static bool declare_replaced_defines(struct family *family, struct error *error) {
    const struct node *top = node_get(family->experiment->root, "defines");
    const struct node *changed = node_get(family->variant->own, "defines");
    if (top)
        EACH(entry, top->entries) {
            struct symbol symbol = {entry->key->text, SYMBOL_REPLACED, .at = entry->key->at};
            if (node_entry(changed, symbol.name) && entry->value->kind == NODE_SCALAR &&
                !declare(&family->symbols, symbol, entry->value, &user_reading, error))
                return false;
        }
    return true;
}

/* A word that one variant gives to a name can be compared with that name in any of them. */
static void share_between_variants(struct family *family) {
    struct symbols *symbols = &family->symbols;
    entry_list entries = all_entries(family);
    string_list foreign = {0};
    EACH(entry, entries) {
        string_list names = declared_names(symbols->arena, *entry);
        EACH(name, names)
            if (!symbols_find(symbols, SCOPE_CASE, *name))
                strings_add_once(symbols->arena, &foreign, *name);
    }
    EACH(name, foreign)
        declare_literal(symbols, (struct symbol){*name, .kind = SYMBOL_FOREIGN}, (struct value){0});
    EACH(symbol, symbols->all)
        if (symbol->kind <= SYMBOL_DEFINE || symbol->kind == SYMBOL_FOREIGN)
            EACH(entry, entries)
                declared_words(symbols->arena, *entry, symbol->name, &symbol->words);
}

static void declare_given(struct family *family) {
    struct symbols *symbols = &family->symbols;
    struct symbol symbol = {"variant", .kind = SYMBOL_GIVEN};
    EACH(variant, family->experiment->variants)
        if (variant->name)
            LIST_ADD(symbols->arena, symbol.words, variant->name);
    declare_literal(symbols, symbol, value_word(family->variant->name));
    symbol = (struct symbol){"backend", SYMBOL_GIVEN, .words = backend_names(symbols->arena)};
    declare_literal(symbols, symbol, value_word(backends[family_backend(family)].name));
    family->device = symbols->all.count;
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++) {
        const char *name = arena_format(symbols->arena, "device.%s", limit_names[limit]);
        declare_literal(symbols, (struct symbol){name, .kind = SYMBOL_GIVEN}, (struct value){0});
    }
    declare_literal(symbols,
                    (struct symbol){"device.kind", SYMBOL_GIVEN, .words = STRINGS(device_kinds)},
                    (struct value){0});
}

/* A name whose values come from a fixed vocabulary; the first word is its default. */
static bool declare_mode(struct family *family, const char *name, const struct node *node,
                         string_list vocabulary, bool is_present, struct error *error) {
    struct symbol symbol = {name, is_present ? SYMBOL_BUILT_IN : SYMBOL_ABSENT, .words = vocabulary,
                            .usual = value_word(vocabulary.items[0])};
    if (!node || !is_present) {
        declare_literal(&family->symbols, symbol, symbol.usual);
        return true;
    }
    symbol.at = node->at;
    return declare(&family->symbols, symbol, node, &(struct reading){.vocabulary = vocabulary},
                   error);
}

static bool declare_modes(struct family *family, struct error *error) {
    static const char *const flags[] = {"true", "false"};
    const struct node *section = family->variant->section;
    bool has_timers = backends[family_backend(family)].has_blocks;
    string_list timers = STRINGS(timer_names);
    timers.count = TIMER_CUPTI;
    family->cache = family->symbols.all.count;
    family->timer = family->cache + 1;
    family->compile_cache = family->cache + 2;
    return declare_mode(family, "cache", node_get(section, "cache"), STRINGS(cache_names), true,
                        error) &&
           declare_mode(family, "timer", node_get(section, "timer"), timers, has_timers, error) &&
           declare_mode(family, "compile_cache", node_get(section, "compile_cache"), STRINGS(flags),
                        true, error);
}

static bool declare_placements(struct family *family, struct error *error) {
    struct arena *arena = family->symbols.arena;
    const struct node *buffers = node_get(family->variant->section, "buffers");
    string_list vocabulary = {0};
    for (enum placement placement = 0; placement < PLACEMENT_COUNT; placement++)
        LIST_ADD(arena, vocabulary, placement_names[placement]);
    LIST_ADD(arena, vocabulary, "local");

    if (buffers)
        EACH(entry, buffers->entries) {
            const char *name = arena_format(arena, "%s_placement", entry->key->text);
            if (!declare_mode(family, name, node_get(entry->value, "placement"), vocabulary,
                              backends[family_backend(family)].has_blocks, error))
                return false;
        }
    return true;
}

/* One list can name the compilers of several backends; each takes those that are its own. */
static bool declare_compiler(struct family *family, struct step *step, struct error *error) {
    struct arena *arena = family->symbols.arena;
    const struct backend *backend = &backends[step->language];
    const struct node *node;
    if (!section_for_backend(arena, step->section, "compiler", step->language, &node, error))
        return false;
    const struct node *written = node_as_list(arena, node);
    struct node *own = node_new(arena, NODE_LIST, written->at);
    EACH(item, written->items)
        if (backend->takes_compiler && (!(*item)->text || backend->takes_compiler((*item)->text)))
            LIST_ADD(arena, own->items, *item);
    struct symbol symbol = {"compiler", backend->takes_compiler ? SYMBOL_BUILT_IN : SYMBOL_ABSENT,
                            step->scope, .at = written->at, .usual = value_word("auto")};
    EACH(item, written->items)
        if ((*item)->text)
            LIST_ADD(arena, symbol.words, (*item)->text);
    step->compiler = family->symbols.all.count;
    if (!own->items.count) {
        declare_literal(&family->symbols, symbol, symbol.usual);
        return true;
    }
    return declare(&family->symbols, symbol, node == written ? own : own->items.items[0],
                   &(struct reading){.all_are_words = true}, error);
}

/* A step shares the launch and the compiler around it, and so their axes, until it changes them. */
static bool declare_step(struct family *family, enum backend_id backend, struct step *step,
                         const struct step *outer, struct error *error) {
    bool has_own_compiler =
        !outer || node_get(step->own, "compiler") || step->language != outer->language;
    step->compiler = outer ? outer->compiler : 0;
    if (!declare_user_names(family, step, error) ||
        (has_own_compiler && !declare_compiler(family, step, error)) ||
        !family_declare_launch(family, backend, step, outer ? &outer->launch : NULL, error))
        return false;
    EACH(inner, step->steps)
        if (!declare_step(family, backend, inner, step, error))
            return false;
    return true;
}

bool family_declare_names(struct family *family, struct error *error) {
    static const char *const specials[] = {"auto", "nan", "inf"};
    family->symbols.words = STRINGS(specials);
    declare_given(family);
    if (!declare_placements(family, error) || !declare_modes(family, error))
        return false;
    for (struct task *task = family->tasks; task < family->tasks + SCOPE_COUNT; task++)
        if (task->root.section && !declare_step(family, task->backend, &task->root, NULL, error))
            return false;
    share_between_variants(family);
    return declare_replaced_defines(family, error);
}
