/* A YAML document as a tree whose nodes know where they were written. */
#pragma once

#include "base/error.h"
#include "base/hash.h"

/* The kinds are bits, so that a field can allow several. */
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
    /* An entry was dropped because of an error. It must not be reported again as missing. */
    bool is_incomplete;
    bool lacks_names;            /* the dropped entry may have declared names, as `params` does */
    const struct node *replaces; /* what the file had here before --set */
    LIST(const struct node *) items; /* of a list */
    LIST(struct entry) entries;      /* of a map, in order, with << merged in */
};

/* Reads the one document in `origin`, which must outlive the tree. */
const struct node *node_parse(struct arena *arena, const struct origin *origin,
                              struct error *error);
/* Reads `bytes`, which `origin` quotes in messages. Gives the tree despite errors, unless one of
 * them garbles it. */
const struct node *node_read(struct arena *arena, const struct origin *origin, const char *bytes,
                             size_t size, struct errors *errors);

/* The approximate size of the tree as text. NULL has size 0. */
enum { NODE_PUNCTUATION_BYTES = 2 };
size_t node_bytes(const struct node *node);

/* The value of `key`, or NULL if `map` is NULL or no map, or the key is absent or null. */
const struct node *node_get(const struct node *map, const char *key);
const char *node_get_text(const struct node *map, const char *key); /* NULL unless a scalar */
const struct entry *node_entry(const struct node *map, const char *key);
/* An index from a map's keys to their positions. The map may be NULL. The caller releases the
 * index. */
struct hash_index node_key_index(const struct node *map);
bool key_index_has(const struct hash_index *index, const char *key);
const char *node_kind_phrase(const struct node *node); /* such as "a list" */

struct node *node_new(struct arena *arena, enum node_kind kind, struct location at);
struct node *node_scalar(struct arena *arena, const char *text, struct location at);
/* A flag's value as a scalar, so that errors can point into it. NULL for a NULL value. */
const struct node *node_of_flag(struct arena *arena, const char *name, const char *value);
/* A copy whose items and entries can be changed. */
struct node *node_copy(struct arena *arena, const struct node *node);
/* A copy of `map`, which may be NULL, with `key` set to `value`; NULL removes it. */
const struct node *node_with(struct arena *arena, const struct node *map, const struct node *key,
                             const struct node *value);

/* A list as it is, NULL as an empty list, and anything else as a list of one. */
const struct node *node_as_list(struct arena *arena, const struct node *node);
