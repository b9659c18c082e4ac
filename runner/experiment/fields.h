/* Field tables declare the keys of a YAML section once: for checks, defaults and hints. */
#pragma once

#include "experiment/yaml/scalar.h"

enum field_trait {
    FIELD_REQUIRED = 1,
    FIELD_IN_VARIANT = 2,
    FIELD_IN_HELPER = 4, /* in a setup, a reference or a check */
};

/* A table of these ends with a NULL name. */
struct field { // NOLINT(clang-analyzer-optin.performance.Padding): the order reads well in tables
    const char *name;
    unsigned kinds; /* node_kind bits */
    const char *fallback;
    const char *help; /* completes "'name' is ..." */
    unsigned traits;
};

/* Checks that `map` is a map with known keys of the right kinds, and none of the required missing.
 * `section` names it in errors. Only fields with all of the traits in `needed` are allowed. */
bool fields_check(const struct node *map, const struct field *table, const char *section,
                  unsigned needed, struct error *error);
/* Like fields_check, but returns a map that checking can go on with. A misspelt key is corrected,
 * and any other bad entry is dropped. Returns NULL if `map` is NULL. */
const struct node *fields_sift(struct arena *arena, const struct node *map,
                               const struct field *table, const char *section, unsigned needed,
                               struct errors *errors);
/* Checks the entries, but not the required keys, for a map that a variant may complete. */
void fields_check_entries(struct arena *arena, const struct node *map, const struct field *table,
                          const char *section, struct errors *errors);

/* The value of a key, else the table's default, else NULL. */
const struct node *field_get(struct arena *arena, const struct node *map, const struct field *table,
                             const char *name);
