/* An index of the params and defines of all variants, and of the words that each can be. */
#pragma once

#include "experiment/experiment.h"
#include "plan/symbols/declare.h"

struct indexed_name {
    const char *name;
    /* The name's string values in all variants. Any variant may compare the name with them. */
    string_list words;
    /* The name's possible values, if it is used as a type, or as a placement or another mode. */
    string_list types, modes;
    bool is_declared;
};

struct name_index {
    struct arena *arena;
    LIST(struct indexed_name) names;
    struct hash_index positions;
    string_list variants;
    bool has_steps; /* in any variant */
};

/* Release the index even if this fails. */
bool name_index_init(struct name_index *name_index, struct arena *arena,
                     const struct experiment *experiment, struct error *error);
void name_index_release(struct name_index *name_index);

struct indexed_name name_index_find(const struct name_index *name_index,
                                    const char *name); /* or zeroed */
/* How to read the values that a declaration of that kind gives to the name. */
struct scalar_rules name_index_rules(const struct name_index *name_index, const char *name,
                                     enum symbol_kind kind);
