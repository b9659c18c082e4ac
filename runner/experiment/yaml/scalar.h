/* Reads a node as an expression, a number, a quantity or one of some words. */
#pragma once

#include "experiment/yaml/node.h"
#include "expr/expr.h"

/* Checks that the node is a scalar, and has no look-alike character (see pitfalls.h). */
bool node_check_code(const struct node *node, struct error *error);
struct expr *node_expr(struct arena *arena, const struct node *node, struct error *error);
bool node_integer(struct arena *arena, const struct node *node, int64_t least, int64_t most,
                  int64_t *integer, struct error *error);
bool node_seconds(const struct node *node, double *seconds, struct error *error);   /* 30s, 5min */
bool node_fraction(const struct node *node, double *fraction, struct error *error); /* 1% */
/* Reads true or false. For a NULL node, `answer` stays as it is. */
bool node_boolean(const struct node *node, bool *answer, struct error *error);
/* The position of the word in `choices`, in any letter case. */
bool node_choice(const struct node *node, string_list choices, const char *what, int *choice,
                 struct error *error);
