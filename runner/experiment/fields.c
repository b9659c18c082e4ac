#include "experiment/fields.h"

#include <string.h>

static const struct field *find_field(const struct field *table, const char *name) {
    while (table->name && !string_equal(table->name, name))
        table++;
    return table->name ? table : NULL;
}

struct section_rules {
    struct arena *arena;
    const struct field *table;
    const char *name;
    unsigned needed;
};

static string_list allowed_keys(const struct section_rules *section) {
    string_list keys = {0};
    for (const struct field *field = section->table; field->name; field++)
        if ((field->traits & section->needed) == section->needed)
            LIST_ADD(section->arena, keys, field->name);
    return keys;
}

/* The field that an unknown key most likely stands for, or NULL. */
static const struct field *meant_field(const struct section_rules *section, const char *key) {
    static const char *const synonyms[][2] = {
        {"parameters", "params"}, {"arguments", "args"}, {"libraries", "libs"},
        {"macros", "defines"},    {"name", "title"},     {"iterations", "repetitions"},
        {"size", "count"},        {"length", "count"},   {"global", "items"},
        {"local", "block"}};
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (strcasecmp(key, synonyms[i][0]) == 0 && find_field(section->table, synonyms[i][1]))
            key = synonyms[i][1];
    return find_field(section->table, strings_closest(allowed_keys(section), key));
}

static bool unknown_key(const struct section_rules *section, const struct node *key,
                        struct error *error) {
    if (!node_check_code(key, error))
        return false;
    error_at(error, key->at, "unknown key '%s'", key->text);
    if (strchr(key->text, ':'))
        return error_hint(error, "YAML needs a space after the colon");
    const struct field *meant = meant_field(section, key->text);
    return error_suggest(error, meant ? meant->name : key->text, allowed_keys(section));
}

static bool check_entry(const struct section_rules *section, const struct entry *entry,
                        struct error *error) {
    const char *name = entry->key->text;
    const struct field *field = find_field(section->table, name);
    if (!field)
        return unknown_key(section, entry->key, error);
    if ((field->traits & section->needed) != section->needed) {
        error_at(error, entry->key->at, "'%s' cannot be set in %s", name, section->name);
        return error_hint(error, "move it to the top level");
    }
    if (entry->value->kind & (field->kinds | NODE_NULL))
        return true;
    if (entry->value->text && !node_check_code(entry->value, error))
        return false;
    error_at(error, entry->value->at, "'%s' cannot be %s", name, node_kind_phrase(entry->value));
    return error_hint(error, "'%s' is %s", name, field->help);
}

static bool check_is_map(const struct section_rules *section, const struct node *node,
                         struct error *error) {
    if (node->kind == NODE_MAP)
        return true;
    if (node->text && !node_check_code(node, error))
        return false;
    error_at(error, node->at, "%s must be a map, and this is %s", section->name,
             node_kind_phrase(node));
    return error_hint(error, "write lines of 'key: value', or {key: value}");
}

static bool check_required(const struct section_rules *section, const struct node *map,
                           struct error *error) {
    for (const struct field *field = section->table; field->name; field++)
        if ((field->traits & FIELD_REQUIRED) && !node_get(map, field->name)) {
            error_at(error, map->at, "%s needs '%s'", section->name, field->name);
            return error_hint(error, "'%s' is %s", field->name, field->help);
        }
    return true;
}

/* Adds a bad entry to `kept` under the key that was meant, or else marks `kept` as incomplete. A
 * key that has a default is not guessed, since a wrong guess would only cause a second error. */
static void keep_if_misspelt(const struct section_rules *section, const struct node *map,
                             const struct entry *entry, struct node *kept) {
    static const char *const declaring[] = {"params", "defines", "buffers", "for"};
    const char *key = entry->key->text;
    bool is_known = find_field(section->table, key);
    const struct field *meant = is_known ? NULL : meant_field(section, key);
    if (meant && !meant->fallback && (meant->kinds & entry->value->kind) &&
        !node_entry(map, meant->name) && !node_entry(kept, meant->name)) {
        const struct node *corrected = node_scalar(section->arena, meant->name, entry->key->at);
        LIST_ADD(section->arena, kept->entries, (struct entry){corrected, entry->value});
        return;
    }
    kept->is_incomplete = true;
    kept->lacks_names |=
        is_known ? strings_find(STRINGS(declaring), key) >= 0 : entry->value->kind == NODE_MAP;
}

const struct node *fields_sift(struct arena *arena, const struct node *map,
                               const struct field *table, const char *section_name, unsigned needed,
                               struct errors *errors) {
    const struct section_rules section = {arena, table, section_name, needed};
    if (!map)
        return NULL;
    struct node *kept = NULL;
    if (!errors_try(errors, check_is_map(&section, map, errors->error))) {
        kept = node_new(arena, NODE_MAP, map->at);
        kept->is_incomplete = kept->lacks_names = true;
        return kept;
    }
    EACH(entry, map->entries) {
        bool is_good = errors_try(errors, check_entry(&section, entry, errors->error));
        if (!is_good && !kept) {
            kept = node_copy(arena, map);
            kept->entries.count = (size_t)(entry - map->entries.items);
        }
        if (is_good && kept)
            LIST_ADD(arena, kept->entries, *entry);
        else if (!is_good && errors_are_full(errors))
            kept->is_incomplete = kept->lacks_names = true;
        else if (!is_good)
            keep_if_misspelt(&section, map, entry, kept);
    }
    map = kept ? kept : map;
    if (!map->is_incomplete)
        errors_try(errors, check_required(&section, map, errors->error));
    return map;
}

bool fields_check(const struct node *map, const struct field *table, const char *section,
                  unsigned needed, struct error *error) {
    struct arena arena = {0};
    struct errors errors = {.error = error};
    fields_sift(&arena, map, table, section, needed, &errors);
    arena_release(&arena);
    return errors_finish(&errors);
}

void fields_check_entries(struct arena *arena, const struct node *map, const struct field *table,
                          const char *section, struct errors *errors) {
    EACH(entry, map->entries)
        errors_try(errors, check_entry(&(struct section_rules){arena, table, section, 0}, entry,
                                       errors->error));
}

const struct node *field_get(struct arena *arena, const struct node *map, const struct field *table,
                             const char *name) {
    const struct node *value = node_get(map, name);
    const struct field *field = find_field(table, name);
    if (value || !field || !field->fallback)
        return value;
    return node_scalar(arena, field->fallback, map ? map->at : (struct location){0});
}
