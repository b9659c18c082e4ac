/* The names that an expression can use where it is written. */
#pragma once

#include "plan/symbols/symbols.h"

struct lookup_scope {
    const struct symbols *symbols;
    size_t scope;
    bool sees_foreign;
    bool refines;       /* built-in names are those around the scope */
    string_list extras; /* take the slots after the last symbol's; NULL keeps a slot but hides it */
};

/* An expression that cannot be bound becomes none. That is no error of its own if it names a
 * symbol that is broken. */
bool lookup_bind(const struct lookup_scope *lookup, struct expr *expr, struct error *error);
/* Parses and binds. A NULL node gives a NULL expression. */
bool lookup_expr(const struct lookup_scope *lookup, const struct node *node, struct expr **expr,
                 struct error *error);
/* The same, where the value must be a type. */
bool lookup_type(const struct lookup_scope *lookup, const struct node *node, struct expr **expr,
                 struct error *error);
