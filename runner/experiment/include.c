#include "experiment/include.h"

#include <string.h>

#include "base/file.h"
#include "experiment/inherit.h"

/* What the scalars under a key are. */
enum scalars { SCALARS_OTHER, SCALARS_PATHS, SCALARS_FLAGS, SCALARS_LIBRARIES };

static const char *move_word(struct arena *arena, const char *word, const char *before,
                             enum scalars scalars, const char *folder) {
    if (scalars == SCALARS_PATHS || string_equal(before, "-I") || string_equal(before, "-L") ||
        (scalars == SCALARS_LIBRARIES && *word != '-' && strchr(word, '/')))
        return path_join(arena, folder, word);
    bool has_folder = (string_starts(word, "-I") || string_starts(word, "-L")) && word[2];
    return has_folder ? arena_format(arena, "%.2s%s", word, path_join(arena, folder, word + 2))
                      : word;
}

/* `owner` is the key whose value holds `key`. Under some owners, keys are the user's names. */
static enum scalars scalars_under(const char *owner, const char *key) {
    static const char *const of_names[] = {"params", "defines", "for",     "also_check",
                                           "labels", "rename",  "buffers", "variants"};
    static const char *const paths[] = {"file", "expected", "template", "table"};
    if (strings_find(STRINGS(of_names), owner) >= 0)
        return SCALARS_OTHER;
    if (strings_find(STRINGS(paths), key) >= 0 ||
        (string_equal(key, "from") && string_equal(owner, "search")) ||
        (string_equal(key, "source") && !string_equal(owner, "published")))
        return SCALARS_PATHS;
    return string_equal(key, "flags")  ? SCALARS_FLAGS
           : string_equal(key, "libs") ? SCALARS_LIBRARIES
                                       : SCALARS_OTHER;
}

static const struct node *move(struct arena *arena, const struct node *node, const char *owner,
                               enum scalars scalars, const char *folder) {
    struct node *moved = node_copy(arena, node);
    if (node->text && scalars == SCALARS_PATHS) {
        moved->text = move_word(arena, node->text, NULL, scalars, folder);
    } else if (node->text && scalars != SCALARS_OTHER) {
        string_list words = string_split(arena, node->text, " \t\n");
        for (size_t i = words.count; i--;)
            words.items[i] =
                move_word(arena, words.items[i], i ? words.items[i - 1] : NULL, scalars, folder);
        moved->text = strings_join(arena, words, " ");
    }
    for (size_t i = 0; i < node->items.count; i++) {
        const struct node *item = node->items.items[i];
        if (!item->text || scalars == SCALARS_OTHER) {
            moved->items.items[i] = move(arena, item, owner, scalars, folder);
            continue;
        }
        const char *before = i ? node->items.items[i - 1]->text : NULL;
        moved->items.items[i] =
            node_scalar(arena, move_word(arena, item->text, before, scalars, folder), item->at);
    }
    EACH(entry, moved->entries)
        entry->value = move(arena, entry->value, entry->key->text,
                            scalars ? scalars : scalars_under(owner, entry->key->text), folder);
    return moved;
}

const struct node *include_move_paths(struct arena *arena, const struct node *root,
                                      const char *folder) {
    return string_equal(folder, ".") ? root : move(arena, root, "", SCALARS_OTHER, folder);
}

const struct node *include_merge(struct arena *arena, const struct node *included,
                                 const struct node *own) {
    const struct entry *variants = node_entry(own, "variants");
    if (!variants || variants->value->kind != NODE_MAP)
        return section_merge(arena, included, own);
    /* A variant without keys is written as null, and must not remove anything. */
    struct node *listed = node_copy(arena, variants->value);
    EACH(entry, listed->entries)
        if (entry->value->kind == NODE_NULL)
            entry->value = node_new(arena, NODE_MAP, entry->key->at);
    return section_merge(arena, included, node_with(arena, own, variants->key, listed));
}
