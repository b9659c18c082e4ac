/* Field tables declare the keys of a YAML section once: for checks, defaults and hints. */
#pragma once

#include "experiment/yaml/scalar.h"

enum field_trait {
    FIELD_REQUIRED = 1,
    FIELD_IN_VARIANT = 2,
    FIELD_IN_HELPER = 4, /* setup and reference */
};

/* A table ends with a NULL name. */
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
/* The same, but gives a map to go on with: a misspelt key is mended, and any other bad one is left
 * out. NULL for NULL. */
const struct node *fields_sift(struct arena *arena, const struct node *map,
                               const struct field *table, const char *section, unsigned needed,
                               struct errors *errors);
/* Checks only the entries that are there, as in a map that another may complete. */
void fields_check_entries(const struct node *map, const struct field *table, const char *section,
                          struct errors *errors);

/* The value of a key, else the table's default, else NULL. */
const struct node *field_get(struct arena *arena, const struct node *map, const struct field *table,
                             const char *name);
