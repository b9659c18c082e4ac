/* libyaml's events to nodes, with what libyaml leaves to its caller: merges, repeated keys,
 * cycles, and bounds on nesting and on what aliases can expand to. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "experiment/yaml/limits.h"
#include "experiment/yaml/pitfalls.h"
#include "experiment/yaml/syntax_errors.h"

/* An anchored node, with its size and height once its aliases are expanded. */
struct anchor {
    const struct node *node;
    size_t bytes;
    int height;
};

struct reader {
    struct arena *arena;
    const struct origin *origin;
    yaml_parser_t parser;
    yaml_event_t event;
    LIST(struct anchor) anchors;
    struct hash_index anchor_names;
    size_t written_bytes, aliased_bytes;
    int depth, deepest; /* `deepest` is the maximum since the innermost open node began */
    struct errors *errors;
    struct error *error;
    bool is_garbled; /* after an error, the tree differs from what was meant */
};

static bool advance(struct reader *reader) {
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) ||
           syntax_explain(&reader->parser, reader->origin, reader->error);
}

/* Records the error of a failed check, after which the tree differs from what was meant. */
static void note_garbling(struct reader *reader, bool is_ok) {
    reader->is_garbled |= !errors_note(reader->errors, is_ok);
}

static bool read_scalar(struct reader *reader, struct node *node) {
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL"};
    const char *text = (const char *)reader->event.data.scalar.value;
    if (strlen(text) != reader->event.data.scalar.length)
        return error_at(reader->error, node->at, "a value cannot hold a NUL character");
    node->is_quoted = reader->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    bool is_null = !node->is_quoted && strings_find(STRINGS(nulls), text) >= 0;
    node->kind = is_null ? NODE_NULL : NODE_SCALAR;
    node->text = is_null ? NULL : arena_string(reader->arena, text);
    reader->written_bytes += strlen(text);
    note_garbling(reader, pitfalls_check_scalar(node, reader->error));
    return true;
}

static const struct node *read_node(struct reader *reader);

static bool read_list(struct reader *reader, struct node *list) {
    bool is_flow = reader->event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    list->kind = NODE_LIST;
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT) {
            pitfalls_check_list(reader->arena, list, reader->errors);
            return true;
        }
        const struct node *item = read_node(reader);
        if (!item)
            return false;
        note_garbling(reader, !is_flow || pitfalls_check_call(item, reader->error));
        LIST_ADD(reader->arena, list->items, item);
    }
    return false;
}

static bool refuse_repeat(const struct node *key, const struct node *first, struct error *error) {
    error_at(error, key->at, "the key '%s' is repeated", key->text);
    return error_hint(error, "it is also on line %u", first->at.line);
}

static void merge_into(struct reader *reader, struct node *map, struct hash_index *keys,
                       const struct node *merged) {
    const struct node *sources = node_as_list(reader->arena, merged);
    EACH(source, sources->items) {
        note_garbling(reader, (*source)->kind == NODE_MAP ||
                                  error_at(reader->error, (*source)->at,
                                           "'<<' merges maps, and this is not one"));
        EACH(entry, (*source)->entries)
            if (hash_index_insert(keys, hash_string(0, entry->key->text)))
                LIST_ADD(reader->arena, map->entries, *entry);
    }
}

/* Leaves one entry for each key, refuses repeated keys, and merges in the maps under <<. */
static void settle_entries(struct reader *reader, struct node *map) {
    struct hash_index keys = {0};
    struct entry merge = {0}, *entries = map->entries.items;
    size_t written = map->entries.count;
    map->entries.count = 0;
    for (size_t i = 0; i < written; i++) {
        struct entry entry = entries[i], *first = &merge;
        if (!string_equal(entry.key->text, "<<"))
            first = &entries[hash_index_add(&keys, hash_string(0, entry.key->text),
                                            map->entries.count)];
        if (first == &entries[map->entries.count]) {
            entries[map->entries.count++] = entry;
        } else if (!first->key) {
            merge = entry;
        } else {
            errors_try(reader->errors, refuse_repeat(entry.key, first->key, reader->error));
            reader->is_garbled |= entry.value->kind == NODE_MAP;
        }
    }
    merge_into(reader, map, &keys, merge.value);
    hash_index_release(&keys);
}

static bool read_map(struct reader *reader, struct node *map) {
    bool is_flow = reader->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    map->kind = NODE_MAP;
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT) {
            pitfalls_check_map(reader->arena, map, reader->errors);
            settle_entries(reader, map);
            return true;
        }
        const struct node *key = read_node(reader);
        const struct node *value = key && advance(reader) ? read_node(reader) : NULL;
        if (!value)
            return false;
        if (key->kind != NODE_SCALAR)
            return error_at(reader->error, key->at, "a key must be a name");
        note_garbling(reader, !is_flow || pitfalls_check_call(value, reader->error));
        LIST_ADD(reader->arena, map->entries, (struct entry){key, value});
    }
    return false;
}

static bool reach_depth(struct reader *reader, int depth, struct location at) {
    reader->deepest = depth > reader->deepest ? depth : reader->deepest;
    return depth <= MAX_NESTING ||
           error_at(reader->error, at, "the file nests deeper than %d levels", MAX_NESTING);
}

/* An anchor is known only once its node is complete, so no alias can make a cycle. */
static const struct node *read_alias(struct reader *reader, struct location at) {
    const char *name = (const char *)reader->event.data.alias.anchor;
    size_t position;
    if (!hash_index_find(&reader->anchor_names, hash_string(0, name), &position)) {
        error_at(reader->error, at, "no anchor '&%s' is complete before this alias", name);
        return NULL;
    }
    const struct anchor *anchor = &reader->anchors.items[position];
    reader->aliased_bytes += anchor->bytes;
    bool ok = reader->aliased_bytes <= MAX_ALIASED_MIB << 20 ||
              error_at(reader->error, at, "with this alias, the file expands by over %d MiB",
                       MAX_ALIASED_MIB);
    return ok && reach_depth(reader, reader->depth + anchor->height, at) ? anchor->node : NULL;
}

static void set_anchor(struct reader *reader, uint64_t name, struct anchor anchor) {
    size_t position = hash_index_add(&reader->anchor_names, name, reader->anchors.count);
    if (position == reader->anchors.count)
        LIST_ADD(NULL, reader->anchors, anchor);
    reader->anchors.items[position] = anchor;
}

static bool refuse_tag(struct location at, struct error *error) {
    error_at(error, at, "YAML reads '!' as a tag, and tags have no meaning here");
    return error_hint(error, "to negate, write 'not a'");
}

static bool read_contents(struct reader *reader, struct node *node) {
    if (reader->event.type == YAML_SCALAR_EVENT)
        return read_scalar(reader, node);
    bool is_list = reader->event.type == YAML_SEQUENCE_START_EVENT;
    bool ok = reach_depth(reader, ++reader->depth, node->at) &&
              (is_list ? read_list(reader, node) : read_map(reader, node));
    reader->depth--;
    return ok;
}

static const struct node *read_node(struct reader *reader) {
    struct location at = syntax_locate(reader->origin, reader->event.start_mark);
    if (reader->event.type == YAML_ALIAS_EVENT)
        return read_alias(reader, at);
    /* Scalars, lists and maps keep their anchor and tag in the same place. */
    const char *anchor = (const char *)reader->event.data.scalar.anchor;
    uint64_t name = anchor ? hash_string(0, anchor) : 0;
    note_garbling(reader, !reader->event.data.scalar.tag || refuse_tag(at, reader->error));
    size_t bytes_before = reader->aliased_bytes + reader->written_bytes;
    int deepest_before = reader->deepest;
    reader->deepest = reader->depth;
    reader->written_bytes += NODE_PUNCTUATION_BYTES;
    struct node *node = node_new(reader->arena, NODE_NULL, at);
    if (errors_are_full(reader->errors) || !read_contents(reader, node))
        return NULL;
    if (name)
        set_anchor(reader, name,
                   (struct anchor){node,
                                   reader->aliased_bytes + reader->written_bytes - bytes_before,
                                   reader->deepest - reader->depth});
    reader->deepest = deepest_before > reader->deepest ? deepest_before : reader->deepest;
    return node;
}

static bool advance_twice(struct reader *reader) {
    bool ok = advance(reader);
    return ok && advance(reader);
}

static bool check_ends(struct reader *reader) {
    if (!advance_twice(reader))
        return false;
    if (reader->event.type == YAML_STREAM_END_EVENT)
        return true;
    error_at(reader->error, syntax_locate(reader->origin, reader->event.start_mark),
             "a second YAML document starts here");
    return error_hint(reader->error, "delete this line, or give each experiment a file of its own");
}

static const struct node *read_document(struct reader *reader) {
    if (!advance_twice(reader))
        return NULL;
    if (reader->event.type == YAML_STREAM_END_EVENT)
        return node_new(reader->arena, NODE_NULL, (struct location){reader->origin, 1, 1});
    const struct node *root = advance(reader) ? read_node(reader) : NULL;
    return root && check_ends(reader) ? root : NULL;
}

const struct node *node_read(struct arena *arena, const struct origin *origin, const char *bytes,
                             size_t size, struct errors *errors) {
    struct reader reader = {arena, origin, .errors = errors, .error = errors->error};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)bytes, size);
    const struct node *root = read_document(&reader);
    note_garbling(&reader, root != NULL);
    free(reader.anchors.items);
    hash_index_release(&reader.anchor_names);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return reader.is_garbled ? NULL : root;
}

const struct node *node_parse(struct arena *arena, const struct origin *origin,
                              struct error *error) {
    struct errors errors = {.error = error};
    const struct node *root = node_read(arena, origin, origin->text, strlen(origin->text), &errors);
    return errors_finish(&errors) ? root : NULL;
}
