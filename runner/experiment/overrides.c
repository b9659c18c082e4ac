#include "experiment/overrides.h"

#include <string.h>

#include "experiment/keys_and_defaults.h"
#include "experiment/options.h"

/* Top-level keys that hold a value or an axis, and so can be set although the file omits them. */
static const char *const plain_keys[] = {
    "backend", "compiler", "cache",    "timer",     "compile_cache", "repetitions",     "restarts",
    "spacing", "warmup",   "isolate",  "precision", "timeout",       "compile_timeout", "seed",
    "observe", "search",   "sanitize", "graph",     "devices",       "also_check",
};

struct override {
    struct arena *arena;
    const char *name;
    const struct node *values; /* a list */
    struct location at;
    string_list known; /* the names that could have been meant, some of them twice */
    bool found;
};

static bool is_meant(struct override *override, const char *name) {
    LIST_ADD(override->arena, override->known, name);
    override->found |= string_equal(name, override->name);
    return string_equal(name, override->name);
}

/* A single value stays a constant if the file had no axis there. Otherwise the name becomes an
 * axis. */
static const struct node *replacement(const struct override *override, const struct node *old) {
    bool was_axis = old && node_is_axis(old) && !string_equal(override->name, "search");
    bool is_single = override->values->items.count == 1 && !was_axis;
    struct node *node =
        node_copy(override->arena, is_single ? override->values->items.items[0] : override->values);
    node->replaces = old;
    return node;
}

static const struct node *with(struct override *override, const struct node *map, const char *key,
                               const struct node *value) {
    const struct entry *old = node_entry(map, key);
    return node_with(override->arena, map,
                     old ? old->key : node_scalar(override->arena, key, override->at), value);
}

/* Sets map[key] if `name` is the one asked for, and the key is there or may be added. */
static const struct node *offer(struct override *override, const char *name, const struct node *map,
                                const char *key, bool may_add) {
    const struct node *old = node_get(map, key);
    return (old || may_add) && is_meant(override, name)
               ? with(override, map, key, replacement(override, old))
               : map;
}

/* Repeats each map of the list once for each value of `key`, with its other members unchanged. */
static const struct node *offer_member(struct override *override, const char *name,
                                       const struct node *list, const char *key) {
    if (!is_meant(override, name))
        return list;
    struct node *rows = node_new(override->arena, NODE_LIST, list->at);
    rows->replaces = list;
    EACH(row, list->items)
        EACH(value, override->values->items)
            LIST_ADD(override->arena, rows->items,
                     node_is_tuple(*row) ? with(override, *row, key, *value) : *row);
    return rows;
}

static const struct node *set_in_values(struct override *override, const struct node *written) {
    struct node *values = node_copy(override->arena, written);
    EACH(entry, values->entries) {
        const struct node *first = node_first_tuple(entry->value);
        if (entry->value->kind != NODE_NULL && is_meant(override, entry->key->text))
            entry->value = replacement(override, entry->value);
        else if (first)
            EACH(member, first->entries)
                entry->value =
                    offer_member(override, member->key->text, entry->value, member->key->text);
    }
    return values;
}

static const struct node *set_in_launch(struct override *override, const struct node *launch,
                                        bool is_top) {
    launch = offer(override, "threads", launch, "threads", is_top);
    launch = offer(override, "block", launch, "block", is_top && launch);
    static const char *const stated[] = {"grid", "cluster", "cooperative", "carveout", "pin"};
    for (size_t i = 0; i < COUNT_OF(stated); i++)
        launch = is_top && override->found ? launch
                                           : offer(override, stated[i], launch, stated[i], false);
    static const char *const shaped[] = {"block", "grid", "cluster"};
    for (size_t i = 0; i < COUNT_OF(shaped); i++) {
        const struct node *shape = node_get(launch, shaped[i]);
        if (!shape || !(node_is_tuple(shape) || node_first_tuple(shape)))
            continue;
        for (const struct field *field = shape_fields; field->name; field++) {
            const char *name = arena_format(override->arena, "%s_%s", shaped[i], field->name);
            shape = shape->kind == NODE_LIST ? offer_member(override, name, shape, field->name)
                                             : offer(override, name, shape, field->name, true);
        }
        launch = with(override, launch, shaped[i], shape);
    }
    return launch;
}

static const struct node *set_in_buffers(struct override *override, const struct node *written,
                                         bool is_top) {
    struct node *buffers = node_copy(override->arena, written);
    EACH(entry, buffers->entries) {
        const char *name = arena_format(override->arena, "%s_placement", entry->key->text);
        bool may_add = is_top && entry->value->kind == NODE_MAP;
        entry->value = offer(override, name, entry->value, "placement", may_add);
        static const char *const stated[] = {"numa", "pages"};
        for (size_t i = 0; i < COUNT_OF(stated); i++)
            entry->value =
                offer(override, arena_format(override->arena, "%s_%s", entry->key->text, stated[i]),
                      entry->value, stated[i], false);
    }
    return buffers;
}

/* Sets a key of the search, such as search.cases. */
static const struct node *set_in_search(struct override *override, const struct node *root) {
    const struct node *old = node_get(root, "search"),
                      *search = old && old->kind == NODE_MAP ? old : NULL;
    for (const struct field *field = search_fields; field->name && !override->found; field++) {
        search = offer(override, arena_format(override->arena, "search.%s", field->name), search,
                       field->name, true);
        root = override->found ? with(override, root, "search", search) : root;
    }
    return root;
}

static const struct node *set_in_section(struct override *override, const struct node *section,
                                         bool is_top) {
    static const char *const valued[] = {"params", "defines"};
    for (size_t i = 0; i < COUNT_OF(valued); i++)
        if (node_get(section, valued[i]))
            section = with(override, section, valued[i],
                           set_in_values(override, node_get(section, valued[i])));
    const struct node *launch = set_in_launch(override, node_get(section, "launch"), is_top);
    if (launch)
        section = with(override, section, "launch", launch);
    if (node_get(section, "buffers"))
        section = with(override, section, "buffers",
                       set_in_buffers(override, node_get(section, "buffers"), is_top));
    /* If a parameter and a key have the same name, --set changes the parameter. */
    for (size_t i = 0; i < COUNT_OF(plain_keys) && !(is_top && override->found); i++)
        section = offer(override, plain_keys[i], section, plain_keys[i], is_top);
    return section;
}

static bool parse_setting(struct override *override, const char *setting, struct error *error) {
    const char *equals = strchr(setting, '=');
    if (!equals || equals == setting || !equals[1]) {
        error_set(error, "--set %s: expected NAME=VALUE", setting);
        return error_hint(error, "such as --set n=1000 or --set block=64,128");
    }
    override->name = arena_copy(override->arena, setting, (size_t)(equals - setting));
    struct origin *origin = arena_new(override->arena, 1, sizeof *origin);
    origin->name = arena_format(override->arena, "--set %s", override->name);
    override->at = (struct location){origin, 1, 1};
    static const char *const expressions[] = {"search.always", "search.minimize"};
    if (strings_find(STRINGS(expressions), override->name) >=
        0) { /* with any commas and brackets */
        const struct node *whole = node_of_flag(override->arena, origin->name, equals + 1);
        override->values = node_as_list(override->arena, whole);
        return true;
    }
    origin->text = arena_format(override->arena, equals[1] == '[' ? "%s" : "[%s]", equals + 1);
    override->values = node_parse(override->arena, origin, error);
    return override->values && (override->values->items.count ||
                                error_at(error, override->at, "expected one or more values"));
}

const struct node *override_apply(struct arena *arena, const struct node *root, const char *setting,
                                  struct error *error) {
    struct override override = {.arena = arena};
    if (!parse_setting(&override, setting, error))
        return NULL;
    root = set_in_search(&override, set_in_section(&override, root, true));
    bool may_be_dropped = root->lacks_names;
    if (node_get(root, "variants")) {
        struct node *variants = node_copy(arena, node_get(root, "variants"));
        EACH(entry, variants->entries) {
            entry->value = set_in_section(&override, entry->value, false);
            may_be_dropped |= entry->value->lacks_names;
        }
        root = with(&override, root, "variants", variants);
    }
    if (override.found || may_be_dropped)
        return root;
    error_set(error, "--set: the experiment has nothing named '%s'", override.name);
    error_suggest(error, override.name, override.known);
    return NULL;
}
