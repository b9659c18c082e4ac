#include "expr/operations.h"

static bool is_logical(const struct expr *expr) {
    return expr->kind == EXPR_OR || expr->kind == EXPR_AND || expr->kind == EXPR_NOT;
}

static bool is_ordering(const struct expr *expr) {
    return expr->kind == EXPR_LESS || expr->kind == EXPR_AT_MOST || expr->kind == EXPR_GREATER ||
           expr->kind == EXPR_AT_LEAST;
}

bool expr_tests_equality(const struct expr *expr) {
    return expr->kind == EXPR_IN || expr->kind == EXPR_EQUAL || expr->kind == EXPR_UNEQUAL;
}

bool expr_is_condition(const struct expr *expr) {
    return is_logical(expr) || is_ordering(expr) || expr_tests_equality(expr);
}

/* In a list, true and false are ordinary words. In a condition they are 1 and 0. */
static struct value as_flag(struct value value) {
    if (value.kind == VALUE_WORD && string_equal(value.word, "true"))
        return value_integer(1);
    if (value.kind == VALUE_WORD && string_equal(value.word, "false"))
        return value_integer(0);
    return value;
}

bool expr_test(const struct expr *expr, const struct expr_values *values, bool *holds,
               struct error *error) {
    struct value value;
    if (!expr_evaluate(expr, values, &value, error))
        return false;
    value = as_flag(value);
    if (value.kind == VALUE_WORD) {
        error_at(error, expr->at, "the word '%s' is neither true nor false", value.word);
        return error_hint(error, "compare it with == or !=");
    }
    *holds = value.kind != VALUE_NONE && value_real(value) != 0;
    return true;
}

static bool compare(const struct expr *expr, struct value a, struct value b, bool *holds,
                    struct error *error) {
    a = as_flag(a);
    b = as_flag(b);
    int order = value_order(a, b);
    bool known = a.kind != VALUE_NONE && b.kind != VALUE_NONE;
    switch (expr->kind) {
    case EXPR_LESS: *holds = known && order < 0; break;
    case EXPR_AT_MOST: *holds = known && order <= 0; break;
    case EXPR_GREATER: *holds = known && order > 0; break;
    case EXPR_AT_LEAST: *holds = known && order >= 0; break;
    default: *holds = (known && order == 0) != (expr->kind == EXPR_UNEQUAL); return true;
    }
    return (a.kind != VALUE_WORD && b.kind != VALUE_WORD) ||
           error_at(error, expr->at, "the word '%s' has no order; only == and != compare words",
                    a.kind == VALUE_WORD ? a.word : b.word);
}

static bool evaluate_condition(const struct expr *expr, const struct expr_values *values,
                               bool *holds, struct error *error) {
    struct expr *const *operands = expr->operands.items;
    if (is_logical(expr)) {
        if (!expr_test(operands[0], values, holds, error))
            return false;
        if (expr->kind == EXPR_NOT)
            *holds = !*holds;
        bool settled = expr->kind == EXPR_NOT || *holds == (expr->kind == EXPR_OR);
        return settled || expr_test(operands[1], values, holds, error);
    }
    struct value a, b;
    if (!expr_evaluate(operands[0], values, &a, error))
        return false;
    *holds = false;
    for (size_t i = 1; i < expr->operands.count && !*holds; i++)
        if (!expr_evaluate(operands[i], values, &b, error) || !compare(expr, a, b, holds, error))
            return false;
    return true;
}

static bool evaluate_call(const struct expr *expr, const struct expr_values *values,
                          struct value *result, struct error *error) {
    if (!expr_evaluate(expr->operands.items[0], values, result, error))
        return false;
    if (expr->operands.count == 1)
        return function_apply(expr, *result, *result, result, error);
    for (size_t i = 1; i < expr->operands.count; i++) {
        struct value next;
        if (!expr_evaluate(expr->operands.items[i], values, &next, error) ||
            !function_apply(expr, *result, next, result, error))
            return false;
    }
    return true;
}

static bool evaluate(const struct expr *expr, const struct expr_values *values,
                     struct value *result, struct error *error) {
    struct expr *const *operands = expr->operands.items;
    bool holds = false;
    switch (expr->kind) {
    case EXPR_LITERAL: *result = expr->value; return true;
    case EXPR_NAME: return values->read(values->context, expr, result, error);
    case EXPR_CALL: return evaluate_call(expr, values, result, error);
    case EXPR_IF:
        return expr_test(operands[0], values, &holds, error) &&
               expr_evaluate(operands[holds ? 1 : 2], values, result, error);
    default: break;
    }
    if (expr_is_condition(expr)) {
        bool ok = evaluate_condition(expr, values, &holds, error);
        *result = value_integer(holds);
        return ok;
    }
    struct value a, b;
    return evaluate(operands[0], values, &a, error) && evaluate(operands[1], values, &b, error) &&
           operation_apply(expr->kind, expr->at, a, b, result, error);
}

/* 2^64 may be an operand, but no result. */
bool expr_evaluate(const struct expr *expr, const struct expr_values *values, struct value *result,
                   struct error *error) {
    return evaluate(expr, values, result, error) &&
           (result->kind != VALUE_UNSIGNED || value_wide(*result) <= UINT64_MAX ||
            operation_overflows(expr->at, error));
}

static bool read_nothing(void *context, const struct expr *name, struct value *value,
                         struct error *error) {
    (void)context, (void)value;
    return error_at(error, name->at, "'%s' has no value here", name->name);
}

bool expr_constant(struct arena *arena, const char *text, struct location at, struct value *result,
                   struct error *error) {
    struct expr *expr = expr_parse(arena, text, at, error);
    return expr && expr_bind(expr, &(struct expr_names){0}, error) &&
           expr_evaluate(expr, &(struct expr_values){read_nothing, NULL}, result, error);
}
