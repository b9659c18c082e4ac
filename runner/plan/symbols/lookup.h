/* The names that an expression can use where it is written. */
#pragma once

#include "plan/symbols/symbols.h"

struct view {
    const struct symbols *symbols;
    size_t scope;
    bool sees_foreign;
    bool refines;       /* built-in names are those around the scope */
    string_list extras; /* take the slots after the last symbol's; NULL keeps a slot but hides it */
};

/* An expression that cannot be bound becomes none. That is no error of its own if it names a
 * symbol that is broken. */
bool view_bind(const struct view *view, struct expr *expr, struct error *error);
/* Parses and binds. A NULL node gives a NULL expression. */
bool view_expr(const struct view *view, const struct node *node, struct expr **expr,
               struct error *error);
/* The same, where the value must be a type. */
bool view_type(const struct view *view, const struct node *node, struct expr **expr,
               struct error *error);
