/* libyaml's events to nodes, with what libyaml leaves to its caller: merges, repeated keys,
 * cycles, and bounds on nesting and on what aliases can expand to. */
#include <string.h>
#include <yaml.h>

#include "base/hash.h"
#include "base/text.h"
#include "experiment/node.h"

enum { DEEPEST = 64, MOST_VALUES = 1000000 };

struct anchor {
    const char *name;
    const struct node *node;
    size_t values;
};

struct reader {
    struct arena *arena;
    const struct origin *origin;
    yaml_parser_t parser;
    yaml_event_t event;
    LIST(struct anchor) anchors;
    size_t values; /* with aliases expanded */
    struct error *error;
};

static struct location locate(const struct reader *reader, yaml_mark_t mark) {
    return (struct location){reader->origin, (unsigned)mark.line + 1, (unsigned)mark.column + 1};
}

static bool report_syntax(struct reader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    yaml_mark_t mark = parser->problem_mark;
    if (parser->error == YAML_READER_ERROR)
        for (size_t i = 0; i < parser->problem_offset; i++)
            mark = reader->origin->text[i] == '\n' ? (yaml_mark_t){0, mark.line + 1, 0}
                                                   : (yaml_mark_t){0, mark.line, mark.column + 1};
    const char *problem = parser->problem ? parser->problem : "unreadable YAML";
    error_at(reader->error, locate(reader, mark), "%s", problem);
    if (strstr(problem, "tab character") || strstr(problem, "cannot start any token"))
        return error_hint(reader->error, "indent with spaces, and quote text that starts with "
                                         "%%, @ or `");
    if (parser->error == YAML_READER_ERROR)
        return error_hint(reader->error, "save the file as UTF-8");
    if (parser->context)
        return error_hint(reader->error,
                          "%s that starts on line %zu; check the indentation and brackets, and "
                          "quote text that holds : , [ ] { or }",
                          parser->context, parser->context_mark.line + 1);
    return error_hint(reader->error, "check the indentation, and quote text that holds ': '");
}

static bool advance(struct reader *reader) {
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || report_syntax(reader);
}

/* Inside [] or {}, YAML splits f(a, b) at the comma without complaint. */
static bool check_not_split(struct reader *reader, const struct node *node) {
    if (!node->text || node->is_quoted)
        return true;
    int open = 0;
    for (const char *character = node->text; *character; character++)
        open += (*character == '(') - (*character == ')');
    if (open <= 0)
        return true;
    error_at(reader->error, node->at, "'%s' is cut short: inside [] or {}, a comma ends a value",
             node->text);
    return error_hint(reader->error, "put the whole expression in quotes, as in \"%s, ...)\"",
                      node->text);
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
    return true;
}

static const struct node *read_node(struct reader *reader, int depth);

static bool read_list(struct reader *reader, struct node *list, int depth) {
    bool is_flow = reader->event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    list->kind = NODE_LIST;
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        const struct node *item = read_node(reader, depth + 1);
        if (!item || (is_flow && !check_not_split(reader, item)))
            return false;
        LIST_ADD(reader->arena, list->items, item);
    }
    return false;
}

/* The position of the entry with that key; the new entry's own if it is the first. */
static size_t add_entry(struct reader *reader, struct node *map, struct hash_index *keys,
                        struct entry entry) {
    size_t position = hash_index_add(keys, hash_string(0, entry.key->text), map->entries.count);
    if (position == map->entries.count)
        LIST_ADD(reader->arena, map->entries, entry);
    return position;
}

static bool merge_into(struct reader *reader, struct node *map, struct hash_index *keys,
                       const struct node *merged) {
    const struct node *sources = node_as_list(reader->arena, merged);
    EACH(source, sources->items) {
        if ((*source)->kind != NODE_MAP)
            return error_at(reader->error, (*source)->at, "'<<' merges maps, and this is not one");
        EACH(entry, (*source)->entries)
            add_entry(reader, map, keys, *entry);
    }
    return true;
}

static bool read_entries(struct reader *reader, struct node *map, struct hash_index *keys,
                         int depth) {
    bool is_flow = reader->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    const struct node *merged = NULL;
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return merge_into(reader, map, keys, merged);
        const struct node *key = read_node(reader, depth + 1);
        const struct node *value = key && advance(reader) ? read_node(reader, depth + 1) : NULL;
        if (!value || (is_flow && !check_not_split(reader, value)))
            return false;
        if (key->kind != NODE_SCALAR)
            return error_at(reader->error, key->at, "a key must be a name");
        if (string_equal(key->text, "<<") && !merged) {
            merged = value;
            continue;
        }
        size_t position = add_entry(reader, map, keys, (struct entry){key, value});
        const struct entry *first = map->entries.items + position;
        if (first->key != key) {
            error_at(reader->error, key->at, "the key '%s' is repeated", key->text);
            return error_hint(reader->error, "it is also on line %u", first->key->at.line);
        }
    }
    return false;
}

static bool read_map(struct reader *reader, struct node *map, int depth) {
    struct hash_index keys = {0};
    map->kind = NODE_MAP;
    bool ok = read_entries(reader, map, &keys, depth);
    hash_index_release(&keys);
    return ok;
}

/* An anchor is known only once its node is complete, so no alias can make a cycle. */
static const struct node *read_alias(struct reader *reader, struct location at) {
    const char *name = (const char *)reader->event.data.alias.anchor;
    for (size_t i = reader->anchors.count; i--;)
        if (string_equal(reader->anchors.items[i].name, name)) {
            reader->values += reader->anchors.items[i].values;
            return reader->anchors.items[i].node;
        }
    error_at(reader->error, at, "no anchor '&%s' is complete before this alias", name);
    return NULL;
}

static bool check_start(struct reader *reader, struct location at, int depth) {
    if (depth > DEEPEST)
        return error_at(reader->error, at, "the file nests deeper than %d levels", DEEPEST);
    if (++reader->values > MOST_VALUES)
        return error_at(reader->error, at, "the file expands to over %d values", MOST_VALUES);
    /* Scalars, lists and maps keep their anchor and tag in the same place. */
    if (reader->event.type == YAML_ALIAS_EVENT || !reader->event.data.scalar.tag)
        return true;
    error_at(reader->error, at, "YAML reads '!' as a tag, and tags have no meaning here");
    return error_hint(reader->error, "to negate, write 'not a'");
}

static const struct node *read_node(struct reader *reader, int depth) {
    struct location at = locate(reader, reader->event.start_mark);
    size_t values_before = reader->values;
    if (!check_start(reader, at, depth))
        return NULL;
    if (reader->event.type == YAML_ALIAS_EVENT)
        return read_alias(reader, at);
    const char *anchor = (const char *)reader->event.data.scalar.anchor;
    anchor = anchor ? arena_string(reader->arena, anchor) : NULL;
    struct node *node = node_new(reader->arena, NODE_NULL, at);
    bool ok = reader->event.type == YAML_SCALAR_EVENT           ? read_scalar(reader, node)
              : reader->event.type == YAML_SEQUENCE_START_EVENT ? read_list(reader, node, depth)
                                                                : read_map(reader, node, depth);
    if (ok && anchor)
        LIST_ADD(reader->arena, reader->anchors,
                 (struct anchor){anchor, node, reader->values - values_before});
    return ok ? node : NULL;
}

static bool advance_twice(struct reader *reader) {
    bool ok = advance(reader);
    return ok && advance(reader);
}

static const struct node *read_document(struct reader *reader) {
    if (!advance_twice(reader))
        return NULL;
    if (reader->event.type == YAML_STREAM_END_EVENT)
        return node_new(reader->arena, NODE_NULL, (struct location){reader->origin, 1, 1});
    const struct node *root = advance(reader) ? read_node(reader, 1) : NULL;
    if (!root || !advance_twice(reader))
        return NULL;
    if (reader->event.type == YAML_STREAM_END_EVENT)
        return root;
    error_at(reader->error, locate(reader, reader->event.start_mark),
             "a second YAML document starts here");
    error_hint(reader->error, "give each experiment a file of its own");
    return NULL;
}

const struct node *node_parse(struct arena *arena, const struct origin *origin, size_t size,
                              struct error *error) {
    struct reader reader = {.arena = arena, .origin = origin, .error = error};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)origin->text, size);
    const struct node *root = read_document(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return root;
}
