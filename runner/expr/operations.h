/* Arithmetic and the built-in functions, on values. Private to expr/. */
#pragma once

#include "expr/expr.h"

/* Applies an operator from EXPR_SHIFT_LEFT to EXPR_POWER. */
bool operation_apply(enum expr_kind kind, struct location at, struct value a, struct value b,
                     struct value *result, struct error *error);
/* Sets the error for a result that has too many bits, and returns false. */
bool operation_overflows(struct location at, struct error *error);

/* Sets the call's slot, if the function exists and takes that many arguments. */
bool function_bind(struct expr *call, struct error *error);
/* Applies a function to two arguments at a time. A function of one argument ignores `b`. */
bool function_apply(const struct expr *call, struct value a, struct value b, struct value *result,
                    struct error *error);
