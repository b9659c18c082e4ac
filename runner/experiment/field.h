/* Field tables declare the keys of a YAML section once: for checks, defaults and hints. */
#pragma once

#include "experiment/node.h"
#include "expr/expr.h"

enum field_trait {
    FIELD_REQUIRED = 1,
    FIELD_RESERVED = 2, /* part of the format, but refused: this version cannot honour it */
    FIELD_IN_VARIANT = 4,
    FIELD_IN_HELPER = 8, /* setup and reference */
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

/* The value of a key, else the table's default, else NULL. */
const struct node *field_get(struct arena *arena, const struct node *map, const struct field *table,
                             const char *name);

/* Readers of scalars. */
struct expr *node_expr(struct arena *arena, const struct node *node, struct error *error);
bool node_integer(struct arena *arena, const struct node *node, int64_t least, int64_t most,
                  int64_t *integer, struct error *error);
bool node_seconds(const struct node *node, double *seconds, struct error *error);   /* 30s, 5min */
bool node_fraction(const struct node *node, double *fraction, struct error *error); /* 1% */
/* The position of the word in `choices`, in any letter case. */
bool node_choice(const struct node *node, string_list choices, const char *what, int *choice,
                 struct error *error);
