#include "plan/symbols/name_index.h"

#include "base/dtype.h"
#include "experiment/keys.h"
#include "experiment/yaml/limits.h"
#include "plan/symbols/modes.h"

struct gathering {
    struct roster *roster;
    string_list types;
    struct hash_index seen_words; /* each with its name */
    size_t declared_count;
};

static struct roster_name *enrol(struct roster *roster, const char *name) {
    size_t position = hash_index_add(&roster->positions, hash_string(0, name), roster->names.count);
    if (position == roster->names.count)
        LIST_ADD(roster->arena, roster->names, (struct roster_name){.name = name});
    return &roster->names.items[position];
}

struct roster_name roster_find(const struct roster *roster, const char *name) {
    size_t position;
    return hash_index_find(&roster->positions, hash_string(0, name), &position)
               ? roster->names.items[position]
               : (struct roster_name){0};
}

/* The source may tell SHARED from shared, so a define's modes stay as they are written. */
struct scalar_rules roster_rules(const struct roster *roster, const char *name,
                                 enum symbol_kind kind) {
    struct roster_name known = roster_find(roster, name);
    bool is_define = kind == SYMBOL_DEFINE || kind == SYMBOL_REPLACED;
    return (struct scalar_rules){.identifiers_are_words = true,
                                 .c_numbers_are_words = is_define,
                                 .spellings =
                                     known.types.count || is_define ? known.types : known.modes};
}

static void find_uses(struct gathering *gathering, const struct node *node, bool in_args) {
    struct roster *roster = gathering->roster;
    EACH(item, node->items)
        find_uses(gathering, *item, in_args);
    EACH(entry, node->entries) {
        const char *key = entry->key->text, *value = entry->value->text;
        string_list modes = value ? mode_words(roster->arena, key) : (string_list){0};
        if (in_args || (value && string_equal(key, "type")))
            enrol(roster, in_args ? key : value)->types = gathering->types;
        else if (modes.count)
            enrol(roster, value)->modes = modes;
        else if (!string_equal(key, "params") && !string_equal(key, "defines"))
            find_uses(gathering, entry->value, string_equal(key, "args"));
    }
}

static bool add_value(struct gathering *gathering, const struct node *key, const struct node *value,
                      enum symbol_kind kind, bool in_list, struct error *error) {
    struct roster *roster = gathering->roster;
    struct scalar_rules rules = roster_rules(roster, key->text, kind);
    struct roster_name *known = enrol(roster, key->text);
    const char *word = declared_word(roster->arena, value, &rules, in_list);
    size_t seen = gathering->seen_words.count;
    if (word && hash_index_add(&gathering->seen_words, hash_string(hash_string(0, key->text), word),
                               seen) == seen)
        LIST_ADD(roster->arena, known->words, word);
    gathering->declared_count += !known->is_declared;
    known->is_declared = true;
    return gathering->declared_count <= MAX_NAMES ||
           error_at(error, key->at, "an experiment may have %d parameters and defines", MAX_NAMES);
}

/* With the words that it gave before --set. */
static bool add_entry(struct gathering *gathering, const struct entry *entry, enum symbol_kind kind,
                      struct error *error) {
    bool ok = true;
    for (const struct node *node = entry->value; node; node = node->replaces) {
        if (!node->items.count)
            ok = ok && add_value(gathering, entry->key, node, kind, false, error);
        EACH(item, node->items) {
            if (!node_is_tuple(*item))
                ok = ok && add_value(gathering, entry->key, *item, kind, true, error);
            else
                EACH(member, (*item)->entries)
                    ok = ok && add_value(gathering, member->key, member->value, kind, true, error);
        }
    }
    return ok;
}

static bool add_section(struct gathering *gathering, const struct node *section,
                        struct error *error) {
    static const char *const keys[] = {[SYMBOL_PARAM] = "params", [SYMBOL_DEFINE] = "defines"};
    for (enum symbol_kind kind = 0; kind < COUNT_OF(keys); kind++) {
        const struct node *map = node_get(section, keys[kind]);
        if (map)
            EACH(entry, map->entries)
                if (!add_entry(gathering, entry, kind, error))
                    return false;
    }
    return true;
}

bool roster_init(struct roster *roster, struct arena *arena, const struct experiment *experiment,
                 struct error *error) {
    *roster = (struct roster){.arena = arena};
    struct gathering gathering = {roster, .types = dtype_names(arena)};
    find_uses(&gathering, experiment->root, false);
    bool ok = add_section(&gathering, experiment->root, error);
    EACH(variant, experiment->variants) {
        ok = ok && add_section(&gathering, variant->own, error);
        if (variant->name)
            LIST_ADD(arena, roster->variants, variant->name);
        roster->has_steps |= node_get(variant->section, "steps") != NULL;
    }
    hash_index_release(&gathering.seen_words);
    return ok;
}

void roster_release(struct roster *roster) {
    hash_index_release(&roster->positions);
}
