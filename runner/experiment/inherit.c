#include "experiment/inherit.h"

#include "experiment/keys_and_defaults.h"

/* What the keys of a map are: the format's own, or names that the user chose. */
enum map_keys { KEYS_SECTION, KEYS_LAUNCH, KEYS_BUFFERS, KEYS_BUFFER, KEYS_VALUES };

static const struct node *merge(struct arena *arena, const struct node *base,
                                const struct node *changes, enum map_keys keys);

static const struct node *concatenate(struct arena *arena, const struct node *a,
                                      const struct node *b) {
    const struct node *first = node_as_list(arena, a), *second = node_as_list(arena, b);
    struct node *both = node_new(arena, NODE_LIST, b->at);
    LIST_ADD_ALL(arena, both->items, first->items);
    LIST_ADD_ALL(arena, both->items, second->items);
    return both;
}

static void drop_removed(struct node *map) {
    size_t kept = 0;
    EACH(entry, map->entries)
        if (entry->value)
            map->entries.items[kept++] = *entry;
    map->entries.count = kept;
}

static const struct node *merge_value(struct arena *arena, const struct node *old,
                                      const struct entry *change, enum map_keys keys) {
    const char *name = change->key->text;
    const struct node *value = change->value;
    if (value->kind == NODE_NULL)
        return NULL;
    if (keys == KEYS_SECTION && string_equal(name, "where"))
        return concatenate(arena, old, value);
    if (!old || old->kind != NODE_MAP || value->kind != NODE_MAP || keys == KEYS_VALUES)
        return value;
    if (keys == KEYS_BUFFERS)
        return merge(arena, old, value, KEYS_BUFFER);
    if (string_equal(name, "params") || string_equal(name, "defines") ||
        string_equal(name, "also_check"))
        return merge(arena, old, value, KEYS_VALUES);
    if (string_equal(name, "buffers"))
        return merge(arena, old, value, KEYS_BUFFERS);
    /* A range, a join and an init are written as maps, but each is one value. */
    if (node_is_range(old) || node_is_range(value) || node_get(old, "join") ||
        node_get(value, "join") || string_equal(name, "init"))
        return value;
    return merge(arena, old, value, string_equal(name, "launch") ? KEYS_LAUNCH : KEYS_SECTION);
}

/* Some keys are two ways to say one thing, so setting either removes the inherited other. */
static const struct node *without_alternatives(struct arena *arena, const struct node *base,
                                               const struct node *changes, enum map_keys keys) {
    static const struct {
        enum map_keys keys;
        const char *names[2];
    } pairs[] = {{KEYS_LAUNCH, {"grid", "items"}}, {KEYS_BUFFER, {"count", "shape"}}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        for (size_t given = 0; given < 2; given++)
            if (pairs[i].keys == keys && node_get(changes, pairs[i].names[given]))
                base = node_with(arena, base, node_scalar(arena, pairs[i].names[!given], base->at),
                                 NULL);
    return base;
}

static const struct node *merge(struct arena *arena, const struct node *base,
                                const struct node *changes, enum map_keys keys) {
    if (!base || !changes)
        return base ? base : changes;
    base = without_alternatives(arena, base, changes, keys);
    struct node *merged = node_copy(arena, base);
    struct hash_index positions = node_key_index(base);
    merged->is_incomplete |= changes->is_incomplete;
    merged->lacks_names |= changes->lacks_names;
    EACH(change, changes->entries) {
        size_t position = merged->entries.count;
        if (!hash_index_find(&positions, hash_string(0, change->key->text), &position))
            LIST_ADD(arena, merged->entries, (struct entry){0});
        struct entry *entry = &merged->entries.items[position];
        const struct node *old =
            entry->value && entry->value->kind != NODE_NULL ? entry->value : NULL;
        *entry = (struct entry){change->key, merge_value(arena, old, change, keys)};
    }
    hash_index_release(&positions);
    drop_removed(merged);
    return merged;
}

const struct node *section_merge(struct arena *arena, const struct node *base,
                                 const struct node *changes) {
    return merge(arena, base, changes, KEYS_SECTION);
}
