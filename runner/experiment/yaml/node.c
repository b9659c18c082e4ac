#include "experiment/yaml/node.h"

#include <string.h>

#include "base/text.h"

size_t node_bytes(const struct node *node) {
    if (!node)
        return 0;
    size_t bytes = NODE_PUNCTUATION_BYTES + (node->text ? strlen(node->text) : 0);
    EACH(item, node->items)
        bytes += node_bytes(*item);
    EACH(entry, node->entries)
        bytes += node_bytes(entry->key) + node_bytes(entry->value);
    return bytes;
}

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

struct hash_index node_key_index(const struct node *map) {
    struct hash_index index = {0};
    for (size_t i = 0; map && i < map->entries.count; i++)
        hash_index_add(&index, hash_string(0, map->entries.items[i].key->text), i);
    return index;
}

bool key_index_has(const struct hash_index *index, const char *key) {
    return hash_index_has(index, hash_string(0, key));
}

const char *node_kind_phrase(const struct node *node) {
    return node->kind == NODE_MAP    ? "a map"
           : node->kind == NODE_LIST ? "a list"
           : node->kind == NODE_NULL ? "empty"
                                     : "a single value";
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

const struct node *node_of_flag(struct arena *arena, const char *name, const char *value) {
    if (!value)
        return NULL;
    struct origin *origin = arena_new(arena, 1, sizeof *origin);
    *origin = (struct origin){name, .text = value};
    return node_scalar(arena, value, (struct location){origin, 1, 1});
}

struct node *node_copy(struct arena *arena, const struct node *node) {
    struct node *copy = node_new(arena, node->kind, node->at);
    copy->text = node->text;
    copy->is_quoted = node->is_quoted;
    copy->is_incomplete = node->is_incomplete;
    copy->lacks_names = node->lacks_names;
    copy->replaces = node->replaces;
    LIST_ADD_ALL(arena, copy->items, node->items);
    LIST_ADD_ALL(arena, copy->entries, node->entries);
    return copy;
}

const struct node *node_with(struct arena *arena, const struct node *map, const struct node *key,
                             const struct node *value) {
    struct node *copy = node_new(arena, NODE_MAP, map ? map->at : key->at);
    const struct entry *old = node_entry(map, key->text);
    copy->is_incomplete = map && map->is_incomplete;
    copy->lacks_names = map && map->lacks_names;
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
