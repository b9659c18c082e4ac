/* A YAML document as a tree whose nodes know where they were written. */
#pragma once

#include "base/error.h"

/* Bits, so that a field can allow several. */
enum node_kind { NODE_NULL = 1, NODE_SCALAR = 2, NODE_LIST = 4, NODE_MAP = 8 };

struct entry {
    const struct node *key, *value;
};

/* Nodes are shared by aliases and merges, and never changed. */
struct node {
    enum node_kind kind;
    struct location at;
    const char *text; /* of a scalar */
    bool is_quoted;
    const struct node *replaces;     /* what the file had here before --set */
    LIST(const struct node *) items; /* of a list */
    LIST(struct entry) entries;      /* of a map, in order, with << merged in */
};

/* Reads the one document in `origin`, which must outlive the tree. */
const struct node *node_parse(struct arena *arena, const struct origin *origin, size_t size,
                              struct error *error);

/* The value of `key`, or NULL if `map` is NULL or no map, or the key is absent or null. */
const struct node *node_get(const struct node *map, const char *key);
const char *node_get_text(const struct node *map, const char *key); /* NULL unless a scalar */
const struct entry *node_entry(const struct node *map, const char *key);

struct node *node_new(struct arena *arena, enum node_kind kind, struct location at);
struct node *node_scalar(struct arena *arena, const char *text, struct location at);
/* A copy of `map`, which may be NULL, with `key` set to `value`; NULL removes it. */
const struct node *node_with(struct arena *arena, const struct node *map, const struct node *key,
                             const struct node *value);

/* A list as it is, NULL as an empty list, and anything else as a list of one. */
const struct node *node_as_list(struct arena *arena, const struct node *node);
