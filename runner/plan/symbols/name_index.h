/* What the params and defines of all variants have in common. */
#pragma once

#include "experiment/experiment.h"
#include "plan/symbols/declare.h"

struct roster_name {
    const char *name;
    /* A word that one variant gives to a name can be compared with that name in any of them. */
    string_list words;
    /* What its values come from, if it is used as a type, or as a placement or another mode. */
    string_list types, modes;
    bool is_declared;
};

struct roster {
    struct arena *arena;
    LIST(struct roster_name) names;
    struct hash_index positions;
    string_list variants;
    bool has_steps; /* in any variant */
};

/* Release the roster even if this fails. */
bool roster_init(struct roster *roster, struct arena *arena, const struct experiment *experiment,
                 struct error *error);
void roster_release(struct roster *roster);

struct roster_name roster_find(const struct roster *roster, const char *name); /* or zeroed */
/* How to read the values that a declaration of that kind gives to the name. */
struct scalar_rules roster_rules(const struct roster *roster, const char *name,
                                 enum symbol_kind kind);
