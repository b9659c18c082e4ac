#include "plan/symbols/name_index.h"

#include "base/dtype.h"
#include "experiment/keys_and_defaults.h"
#include "experiment/yaml/limits.h"

const char *const launch_options[] = {
    [OPTION_CLUSTER] = "cluster",   [OPTION_COOPERATIVE] = "cooperative",
    [OPTION_CARVEOUT] = "carveout", [OPTION_GRAPH] = "graph",
    [OPTION_PIN] = "pin",           [OPTION_DEVICES] = "devices"};

struct name_collector {
    struct name_index *name_index;
    string_list types;
    struct hash_index seen_words; /* pairs of a name and a word */
    size_t declared_count;
};

static struct indexed_name *entry_for(struct name_index *name_index, const char *name) {
    size_t position =
        hash_index_add(&name_index->positions, hash_string(0, name), name_index->names.count);
    if (position == name_index->names.count)
        LIST_ADD(name_index->arena, name_index->names, (struct indexed_name){.name = name});
    return &name_index->names.items[position];
}

struct indexed_name name_index_find(const struct name_index *name_index, const char *name) {
    size_t position;
    return hash_index_find(&name_index->positions, hash_string(0, name), &position)
               ? name_index->names.items[position]
               : (struct indexed_name){0};
}

const char *name_index_option(const struct name_index *name_index, enum launch_option option) {
    static const char *const suffixes[] = {"", "_x", "_y", "_z"};
    const char *key = launch_options[option];
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (name_index_find(name_index, arena_format(name_index->arena, "%s%s", key, suffixes[i]))
                .is_taken)
            return arena_format(name_index->arena, "launch.%s", key);
    return key;
}

/* The source may tell SHARED from shared, so a define's modes stay as they are written. */
struct scalar_rules name_index_rules(const struct name_index *name_index, const char *name,
                                     enum symbol_kind kind) {
    struct indexed_name known = name_index_find(name_index, name);
    bool is_define = kind == SYMBOL_DEFINE || kind == SYMBOL_REPLACED;
    return (struct scalar_rules){.identifiers_are_words = true,
                                 .c_numbers_are_words = is_define,
                                 .spellings =
                                     known.types.count || is_define ? known.types : known.modes};
}

static void find_uses(struct name_collector *collector, const struct node *node, bool in_args) {
    struct name_index *name_index = collector->name_index;
    EACH(item, node->items)
        find_uses(collector, *item, in_args);
    EACH(entry, node->entries) {
        const char *key = entry->key->text, *value = entry->value->text;
        string_list modes = value ? mode_words(name_index->arena, key) : (string_list){0};
        if (in_args && !value) /* a struct's members are arguments, and an image's are keys */
            find_uses(collector, entry->value, entry->value->kind == NODE_LIST);
        else if (in_args || (value && string_equal(key, "type")))
            entry_for(name_index, in_args ? key : value)->types = collector->types;
        else if (modes.count)
            entry_for(name_index, value)->modes = modes;
        else if (!string_equal(key, "params") && !string_equal(key, "defines"))
            find_uses(collector, entry->value, string_equal(key, "args"));
    }
}

static bool add_value(struct name_collector *collector, const struct node *key,
                      const struct node *value, enum symbol_kind kind, bool in_list,
                      struct error *error) {
    struct name_index *name_index = collector->name_index;
    struct scalar_rules rules = name_index_rules(name_index, key->text, kind);
    struct indexed_name *known = entry_for(name_index, key->text);
    const char *word = declared_word(name_index->arena, value, &rules, in_list);
    size_t seen = collector->seen_words.count;
    if (word && hash_index_add(&collector->seen_words, hash_string(hash_string(0, key->text), word),
                               seen) == seen)
        LIST_ADD(name_index->arena, known->words, word);
    collector->declared_count += !known->is_declared;
    known->is_declared = known->is_taken = true;
    return collector->declared_count <= MAX_NAMES ||
           error_at(error, key->at, "an experiment may have %d parameters and defines", MAX_NAMES);
}

/* Adds the entry's values, and also those that --set has replaced. */
static bool add_entry(struct name_collector *collector, const struct entry *entry,
                      enum symbol_kind kind, struct error *error) {
    bool ok = true;
    for (const struct node *node = entry->value; node; node = node->replaces) {
        if (!node->items.count)
            ok = ok && add_value(collector, entry->key, node, kind, false, error);
        EACH(item, node->items) {
            if (!node_is_tuple(*item))
                ok = ok && add_value(collector, entry->key, *item, kind, true, error);
            else
                EACH(member, (*item)->entries)
                    ok = ok && add_value(collector, member->key, member->value, kind, true, error);
        }
    }
    return ok;
}

static bool add_section(struct name_collector *collector, const struct node *section,
                        struct error *error) {
    static const char *const keys[] = {[SYMBOL_PARAM] = "params", [SYMBOL_DEFINE] = "defines"};
    for (enum symbol_kind kind = 0; kind < COUNT_OF(keys); kind++) {
        const struct node *map = node_get(section, keys[kind]);
        if (map)
            EACH(entry, map->entries)
                if (!add_entry(collector, entry, kind, error))
                    return false;
    }
    return true;
}

static void add_variant(struct name_index *name_index, const struct variant *variant) {
    const struct node *section = variant->section, *buffers = node_get(section, "buffers");
    if (variant->name) {
        LIST_ADD(name_index->arena, name_index->variants, variant->name);
        entry_for(name_index, variant->name)->is_taken = true;
    }
    if (buffers)
        EACH(buffer, buffers->entries) {
            entry_for(name_index, buffer->key->text)->is_taken = true;
            entry_for(name_index, buffer_count_name(name_index->arena, buffer->key->text))
                ->is_buffer_count = true;
        }
    for (const char *const *key = launch_options; key < launch_options + OPTION_COUNT; key++)
        if (node_get(section, *key) || node_get(node_get(section, "launch"), *key))
            entry_for(name_index, *key)->is_set = true;
    name_index->has_steps |= node_get(section, "steps") || node_get(section, "graph");
}

bool name_index_init(struct name_index *name_index, struct arena *arena,
                     const struct experiment *experiment, struct error *error) {
    *name_index = (struct name_index){.arena = arena};
    struct name_collector collector = {name_index, .types = dtype_names(arena)};
    find_uses(&collector, experiment->root, false);
    bool ok = add_section(&collector, experiment->root, error);
    EACH(variant, experiment->variants) {
        ok = ok && add_section(&collector, variant->own, error);
        add_variant(name_index, variant);
    }
    hash_index_release(&collector.seen_words);
    return ok;
}

void name_index_release(struct name_index *name_index) {
    hash_index_release(&name_index->positions);
}
