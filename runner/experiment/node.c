#include "experiment/node.h"

#include "base/text.h"

const struct entry *node_entry(const struct node *map, const char *key) {
    if (map)
        EACH(entry, map->entries)
            if (string_equal(entry->key->text, key))
                return entry;
    return NULL;
}

const struct node *node_get(const struct node *map, const char *key) {
    const struct entry *entry = node_entry(map, key);
    return entry && entry->value->kind != NODE_NULL ? entry->value : NULL;
}

const char *node_get_text(const struct node *map, const char *key) {
    const struct node *value = node_get(map, key);
    return value ? value->text : NULL;
}

struct node *node_new(struct arena *arena, enum node_kind kind, struct location at) {
    struct node *node = arena_new(arena, 1, sizeof *node);
    *node = (struct node){.kind = kind, .at = at};
    return node;
}

struct node *node_scalar(struct arena *arena, const char *text, struct location at) {
    struct node *node = node_new(arena, NODE_SCALAR, at);
    node->text = text;
    return node;
}

const struct node *node_with(struct arena *arena, const struct node *map, const struct node *key,
                             const struct node *value) {
    struct node *copy = node_new(arena, NODE_MAP, map ? map->at : key->at);
    const struct entry *old = node_entry(map, key->text);
    if (map)
        EACH(entry, map->entries)
            if (entry != old || value)
                LIST_ADD(arena, copy->entries, entry == old ? (struct entry){key, value} : *entry);
    if (!old && value)
        LIST_ADD(arena, copy->entries, (struct entry){key, value});
    return copy;
}

const struct node *node_as_list(struct arena *arena, const struct node *node) {
    if (node && node->kind == NODE_LIST)
        return node;
    struct node *list = node_new(arena, NODE_LIST, node ? node->at : (struct location){0});
    if (node)
        LIST_ADD(arena, list->items, node);
    return list;
}
