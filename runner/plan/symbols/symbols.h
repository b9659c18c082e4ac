/* The names of one variant on one backend: how each gets its value, and what that depends on. */
#pragma once

#include "base/hash.h"
#include "experiment/yaml/node.h"
#include "expr/expr.h"

/* The setup, the reference and the check are the auxiliary tasks. Each sees its own names, and then
 * the case's. A step has a further scope, numbered from SCOPE_COUNT, inside the one around it. */
enum scope { SCOPE_CASE, SCOPE_SETUP, SCOPE_REFERENCE, SCOPE_CHECK, SCOPE_COUNT };
extern const char *const scope_keys[SCOPE_COUNT]; /* NULL for the case */

static inline bool scope_is_of_step(size_t scope) {
    return scope >= SCOPE_COUNT;
}

enum symbol_kind {
    SYMBOL_PARAM,
    SYMBOL_DEFINE,
    SYMBOL_BUILT_IN,
    SYMBOL_LOOP,   /* of a `for`: goes through its values within one case */
    SYMBOL_GIVEN,  /* variant, backend and device.*, which differ only between targets or devices */
    SYMBOL_ABSENT, /* such as block on the CPU: it can be read, but is no part of the case */
    SYMBOL_FOREIGN,      /* another variant's, which only `where` may name */
    SYMBOL_BUFFER_COUNT, /* NAME.count, which follows from other names and is no part of the case */
    SYMBOL_REPLACED, /* the top level's value of a define that the variant changes; has no name */
};

enum { NO_AXIS = -1 };

struct bindings;

struct symbol {
    const char *name;
    enum symbol_kind kind;
    size_t scope;
    bool refines; /* built-in names mean the outer scope's, as in `block: block / 2` */
    bool is_of_launch;
    bool is_stand_in; /* an auxiliary task did not set it, so lookups use the case's symbol */
    struct location at;
    struct expr *expr; /* NULL for a member of an axis */
    /* If not NULL, this gives the value in place of `expr`. It may read only the names in `uses`.
     */
    bool (*compute)(const void *context, struct bindings *bindings, struct value *value,
                    struct error *error);
    const void *context;
    int axis;
    size_t member; /* its position among the members of its axis */
    size_t slot;   /* its position among all symbols */
    string_list words;
    string_list spellings; /* ksweep's words that it may be, if it is used as a type or a mode */
    struct value usual;    /* the default value, which is left out of a case's id */
    index_list uses;       /* the slots that its expressions name */
    size_t height;         /* of its expressions; once ordered, with all that it needs */
    bool is_broken;        /* by an error that has been reported */
};

/* One entry of an axis: a value for each member. With `to`, the first is the start of a range. */
struct axis_item {
    struct expr **values;
    struct expr *to, *step;
    bool multiplies;
};

struct axis {
    const char *name;
    struct location at;
    index_list members; /* consecutive slots */
    LIST(struct axis_item) items;
};

struct symbols {
    struct arena *arena;
    LIST(struct symbol) all; /* by slot */
    LIST(struct axis) axes;
    struct hash_index slots; /* by scope and name */
    index_list order;        /* all slots, each after those that it uses */
    index_list outer_scopes; /* of the steps' scopes */
    string_list words;       /* identifiers that expressions read as strings */
};

size_t symbols_add_scope(struct symbols *symbols, size_t outer);
size_t symbols_add(struct symbols *symbols, struct symbol symbol);
/* The symbol that the name means in that scope, or NULL. Valid until the next symbol is added. */
struct symbol *symbols_find(const struct symbols *symbols, size_t scope, const char *name);
struct symbol *symbols_find_foreign(const struct symbols *symbols, const char *name);

/* Binds all symbols' expressions, and sets `uses`. */
void symbols_bind(struct symbols *symbols, struct errors *errors);
/* Adds the names of a bound expression, which may be NULL, to the symbol's `uses`. */
void symbols_add_uses(struct symbols *symbols, size_t slot, const struct expr *expr);
/* Sets `order`, once all `uses` are known. A cycle is an error. */
void symbols_order(struct symbols *symbols, struct errors *errors);

/* A set has a flag for each slot. Marking adds a symbol and all that it needs; it stops at a slot
 * that is in the set already. */
bool *symbols_new_set(const struct symbols *symbols);
void symbols_mark(const struct symbols *symbols, size_t slot, bool *set);
void symbols_mark_expr(const struct symbols *symbols, const struct expr *expr, bool *set);
/* Adds every symbol that needs one in the set. */
void symbols_spread(const struct symbols *symbols, bool *set);
/* Whether the expression, which may be NULL, names one in the set. */
bool symbols_expr_names(const struct symbols *symbols, const struct expr *expr, const bool *set);

/* Whether the symbol can differ between the experiment's cases. */
bool symbol_varies(const struct symbol *symbol);

static inline bool symbol_is_param_or_define(const struct symbol *symbol) {
    return symbol->kind == SYMBOL_PARAM || symbol->kind == SYMBOL_DEFINE;
}

static inline bool symbol_is_outside_case(const struct symbol *symbol) {
    return symbol->kind == SYMBOL_ABSENT || symbol->kind == SYMBOL_FOREIGN ||
           symbol->kind == SYMBOL_REPLACED;
}

static inline bool symbol_is_users(const struct symbol *symbol) {
    return symbol_is_param_or_define(symbol) || symbol->kind == SYMBOL_LOOP;
}

/* The names that an expression can use where it is written. */
struct lookup_scope {
    const struct symbols *symbols;
    size_t scope;
    bool sees_foreign;
    bool refines;       /* built-in names mean those of the outer scope */
    string_list extras; /* take the slots after the last symbol's; NULL keeps a slot but hides it */
};

/* Binds the expression's names to slots. On failure, the expression becomes a literal with no
 * value. A symbol whose error is already reported (`is_broken`) causes no second error. */
bool lookup_bind(const struct lookup_scope *lookup, struct expr *expr, struct error *error);
/* Parses and binds. A NULL node gives a NULL expression. */
bool lookup_expr(const struct lookup_scope *lookup, const struct node *node, struct expr **expr,
                 struct error *error);
/* The same, where the value must be a type. */
bool lookup_type(const struct lookup_scope *lookup, const struct node *node, struct expr **expr,
                 struct error *error);
/* The word of a parameter that is a list of one word, such as `bench: [atax]`; else NULL. It labels
 * its cases, whether or not their work uses it. */
const char *symbol_label(const struct symbols *symbols, size_t slot);
