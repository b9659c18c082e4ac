/* Expressions, in three steps: parse the text, bind its names to slots, evaluate. */
#pragma once

#include "base/error.h"
#include "expr/value.h"

enum expr_kind {
    EXPR_LITERAL,
    EXPR_NAME,
    EXPR_CALL,  /* name(operands) */
    EXPR_FIELD, /* operand.name, after a call */
    EXPR_IF,    /* operands: the condition, then the value if it holds, then the other */
    EXPR_OR,
    EXPR_AND,
    EXPR_NOT,
    EXPR_IN, /* the first operand is one of the rest */
    EXPR_EQUAL,
    EXPR_UNEQUAL,
    EXPR_LESS,
    EXPR_AT_MOST,
    EXPR_GREATER,
    EXPR_AT_LEAST,
    EXPR_SHIFT_LEFT,
    EXPR_SHIFT_RIGHT,
    EXPR_ADD,
    EXPR_SUBTRACT, /* negation is 0 - x */
    EXPR_MULTIPLY,
    EXPR_DIVIDE,
    EXPR_FLOOR_DIVIDE,
    EXPR_MODULO,
    EXPR_POWER,
};

struct expr {
    enum expr_kind kind;
    struct location at;
    struct value value; /* of a literal */
    const char *name;   /* a literal has one only if it was written as true or false */
    size_t slot;        /* once bound: the position of the name, or of the function */
    LIST(struct expr *) operands;
};

bool expr_tests_equality(const struct expr *expr); /* with ==, != or `in` */
bool expr_is_condition(const struct expr *expr);   /* a comparison, `and`, `or` or `not` */

/* Parses an expression. `at` is where the text starts, for errors. */
struct expr *expr_parse(struct arena *arena, const char *text, struct location at,
                        struct error *error);
struct expr *expr_literal(struct arena *arena, struct value value, struct location at);

struct expr_name {
    const char *name;  /* NULL keeps the slot but hides it */
    string_list words; /* the values that the name can have; empty if they are not known */
};

struct expr_names {
    LIST(struct expr_name) names; /* a later one shadows an earlier one */
    string_list words; /* further identifiers that are literals, beside those words and dtypes */
};

/* Gives each name its slot, and turns each known word into a literal. Anything else is an error,
 * as is a word compared with a name that can never be that word. */
bool expr_bind(struct expr *expr, const struct expr_names *names, struct error *error);

struct expr_values {
    bool (*read)(void *context, const struct expr *name, struct value *value, struct error *error);
    void *context;
};

/* Arithmetic on none gives none. Every comparison with none is false, except !=. */
bool expr_evaluate(const struct expr *expr, const struct expr_values *values, struct value *result,
                   struct error *error);
bool expr_test(const struct expr *expr, const struct expr_values *values, bool *holds,
               struct error *error);
/* The value of a text that uses no names, such as "64KiB" or "2^20". */
bool expr_constant(struct arena *arena, const char *text, struct location at, struct value *result,
                   struct error *error);
