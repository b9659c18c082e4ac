#include "expr/range.h"

#include <math.h>

#include "expr/operations.h"

static const struct range ANY = {.low = -INFINITY, .high = INFINITY},
                          NO_NUMBER = {.low = NAN, .high = NAN};

static struct range range_of(const struct expr *expr, const struct expr_ranges *ranges);

static struct range from_to(double low, double high) {
    return (struct range){.low = low, .high = high};
}

static bool varies(const struct expr *expr, const struct expr_ranges *ranges) {
    struct range unused;
    if (expr->kind == EXPR_NAME)
        return ranges->read(ranges->values.context, expr, &unused);
    return LIST_ANY(operand, expr->operands, varies(*operand, ranges));
}

static struct range of_constant(const struct expr *expr, const struct expr_values *values) {
    struct value value;
    struct error unused;
    bool flag;
    if (!expr_evaluate(expr, values, &value, &unused))
        return ANY;
    if (value.kind == VALUE_WORD)
        return expr_test(expr, values, &flag, &unused) ? from_to(flag, flag) : ANY;
    return from_to(value_real(value), value_real(value));
}

/* As a condition: `low` is 1 if it is always true, and `high` is 0 if it is never true. */
static struct range truth_of(struct range range) {
    return from_to(range.low > 0 || range.high < 0, range.low < 0 || range.high > 0);
}

static struct range negation(struct range truth) {
    return from_to(1 - truth.high, 1 - truth.low);
}

static struct range either(struct range a, struct range b) {
    return from_to(fmax(a.low, b.low), fmax(a.high, b.high));
}

static struct range rescaled(struct range range, double scale) {
    double a = range.low / range.scale * scale, b = range.high / range.scale * scale;
    return (struct range){fmin(a, b), fmax(a, b), scale ? range.variable : 0, scale};
}

static bool share_variable(struct range a, struct range b) {
    return a.variable && a.variable == b.variable;
}

static struct range compare(enum expr_kind kind, struct range a, struct range b) {
    struct range excess = share_variable(a, b) ? rescaled(a, a.scale - b.scale)
                                               : from_to(a.low - b.high, a.high - b.low);
    double low = excess.low, high = excess.high;
    switch (kind) {
    case EXPR_LESS: return from_to(high < 0, low < 0);
    case EXPR_AT_MOST: return from_to(high <= 0, low <= 0);
    case EXPR_GREATER: return from_to(low > 0, high > 0);
    case EXPR_AT_LEAST: return from_to(low >= 0, high >= 0);
    case EXPR_UNEQUAL: return negation(compare(EXPR_EQUAL, a, b));
    default: return from_to(low == 0 && high == 0, low <= 0 && high >= 0);
    }
}

/* Every operator and function except % is monotonic on each side of 0. So its extremes are at the
 * ends of its operands' ranges, or at 0. */
static struct range extremes(const struct expr *expr, struct range a, struct range b) {
    const double as[] = {a.low, a.high, fmin(fmax(a.low, 0), a.high)};
    const double bs[] = {b.low, b.high, fmin(fmax(b.low, 0), b.high)};
    struct range all = from_to(INFINITY, -INFINITY);
    for (size_t i = 0; i < COUNT_OF(as) * COUNT_OF(bs); i++) {
        struct value x = value_number(as[i / COUNT_OF(bs)]), y = value_number(bs[i % COUNT_OF(bs)]);
        struct value result;
        struct error unused;
        if (!(expr->kind == EXPR_CALL
                  ? function_apply(expr, x, y, &result, &unused)
                  : operation_apply(expr->kind, expr->at, x, y, &result, &unused)))
            return ANY;
        all = from_to(fmin(all.low, value_real(result)), fmax(all.high, value_real(result)));
    }
    return all;
}

static struct range apply(const struct expr *expr, struct range a, struct range b) {
    enum expr_kind kind = expr->kind;
    if (isnan(a.low) || isnan(b.low))
        return NO_NUMBER;
    if (isinf(a.high - a.low) || isinf(b.high - b.low))
        return ANY;
    if (share_variable(a, b) && (kind == EXPR_ADD || kind == EXPR_SUBTRACT))
        return rescaled(a, kind == EXPR_ADD ? a.scale + b.scale : a.scale - b.scale);
    if (share_variable(a, b) && kind == EXPR_DIVIDE)
        return from_to(a.scale / b.scale, a.scale / b.scale);
    if (kind == EXPR_MULTIPLY && b.variable && a.low == a.high)
        return rescaled(b, b.scale * a.low);
    if ((kind == EXPR_MULTIPLY || kind == EXPR_DIVIDE) && a.variable && b.low == b.high && b.low)
        return rescaled(a, kind == EXPR_MULTIPLY ? a.scale * b.low : a.scale / b.low);
    if (kind == EXPR_MODULO) {
        struct range turns = extremes(&(struct expr){.kind = EXPR_FLOOR_DIVIDE}, a, b);
        if (turns.low != turns.high)
            return from_to(fmin(b.low, 0), fmax(b.high, 0));
    }
    return extremes(expr, a, b);
}

static struct range of_choice(struct expr *const *operands, const struct expr_ranges *ranges) {
    struct range truth = truth_of(range_of(operands[0], ranges));
    if (truth.low == truth.high)
        return range_of(operands[truth.low ? 1 : 2], ranges);
    struct range a = range_of(operands[1], ranges), b = range_of(operands[2], ranges);
    return isnan(a.low) || isnan(b.low) ? ANY : from_to(fmin(a.low, b.low), fmax(a.high, b.high));
}

static struct range range_of(const struct expr *expr, const struct expr_ranges *ranges) {
    struct expr *const *operands = expr->operands.items;
    struct range result = from_to(0, 0);
    if (!varies(expr, ranges))
        return of_constant(expr, &ranges->values);
    if (expr->kind == EXPR_NAME && ranges->read(ranges->values.context, expr, &result))
        return result;
    if (expr->kind == EXPR_IF)
        return of_choice(operands, ranges);
    struct range first = range_of(operands[0], ranges);
    if (expr->kind == EXPR_NOT)
        return negation(truth_of(first));
    if (expr->kind == EXPR_OR)
        return either(truth_of(first), truth_of(range_of(operands[1], ranges)));
    if (expr->kind == EXPR_AND)
        return negation(
            either(negation(truth_of(first)), negation(truth_of(range_of(operands[1], ranges)))));
    if (expr_is_condition(expr)) {
        for (size_t i = 1; i < expr->operands.count; i++)
            result = either(result, compare(expr->kind, first, range_of(operands[i], ranges)));
        return result;
    }
    result = expr->operands.count == 1 ? apply(expr, first, first) : first;
    for (size_t i = 1; i < expr->operands.count; i++)
        result = apply(expr, result, range_of(operands[i], ranges));
    return result;
}

bool expr_is_always(const struct expr *condition, const struct expr_ranges *ranges, bool truth) {
    struct range found = truth_of(range_of(condition, ranges));
    return found.low == truth && found.high == truth;
}
