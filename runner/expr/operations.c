#include "expr/operations.h"

#include <math.h>

#include "base/dtype.h"

static bool is_shift(enum expr_kind kind) {
    return kind == EXPR_SHIFT_LEFT || kind == EXPR_SHIFT_RIGHT;
}

static bool power_overflows(__int128 base, __int128 exponent, __int128 *result) {
    for (*result = 1; exponent; exponent >>= 1) {
        if ((exponent & 1) && __builtin_mul_overflow(*result, base, result))
            return true;
        if (exponent > 1 && __builtin_mul_overflow(base, base, &base))
            return true;
    }
    return false;
}

static bool integers_overflow(enum expr_kind kind, __int128 a, __int128 b, __int128 *result) {
    switch (kind) {
    case EXPR_ADD: return __builtin_add_overflow(a, b, result);
    case EXPR_SUBTRACT: return __builtin_sub_overflow(a, b, result);
    case EXPR_MULTIPLY: return __builtin_mul_overflow(a, b, result);
    case EXPR_POWER: return power_overflows(a, b, result);
    case EXPR_SHIFT_LEFT:
        return power_overflows(2, b, result) || __builtin_mul_overflow(a, *result, result);
    case EXPR_SHIFT_RIGHT: *result = a >> (b < 127 ? b : 127); return false;
    case EXPR_MODULO:
        *result = a % b;
        *result += *result && (*result < 0) != (b < 0) ? b : 0;
        return false;
    default: *result = a / b - (a % b && (a < 0) != (b < 0)); return false;
    }
}

static double on_reals(enum expr_kind kind, double a, double b) {
    switch (kind) {
    case EXPR_ADD: return a + b;
    case EXPR_SUBTRACT: return a - b;
    case EXPR_MULTIPLY: return a * b;
    case EXPR_DIVIDE: return a / b;
    case EXPR_FLOOR_DIVIDE: return floor(a / b);
    case EXPR_MODULO: return a - b * floor(a / b);
    default: return pow(a, b);
    }
}

static bool finite_result(double real, struct location at, struct value *result,
                          struct error *error) {
    *result = value_number(real);
    return isfinite(real) || error_at(error, at, "the result is not a finite number");
}

static bool need_number(struct value value, struct location at, struct error *error) {
    return value.kind != VALUE_WORD ||
           error_at(error, at, "'%s' is a word, and a number is needed here", value.word);
}

bool operation_overflows(struct location at, struct error *error) {
    return error_at(error, at, "the result overflows a 64-bit integer");
}

static bool on_numbers(enum expr_kind kind, struct location at, struct value a, struct value b,
                       struct value *result, struct error *error) {
    bool whole = value_is_whole(a) && value_is_whole(b);
    if (is_shift(kind) && (!whole || value_wide(b) < 0))
        return error_at(error, at, "a shift needs whole numbers, and a count of 0 or more");
    bool divides = kind == EXPR_DIVIDE || kind == EXPR_FLOOR_DIVIDE || kind == EXPR_MODULO;
    if (divides && value_real(b) == 0)
        return error_at(error, at, "division by zero");
    if (!whole || (kind == EXPR_POWER && value_wide(b) < 0) ||
        (kind == EXPR_DIVIDE && value_wide(a) % value_wide(b)))
        return finite_result(on_reals(kind, value_real(a), value_real(b)), at, result, error);
    __int128 wide;
    return (!integers_overflow(kind, value_wide(a), value_wide(b), &wide) &&
            value_from_wide(wide, result)) ||
           operation_overflows(at, error);
}

static bool is_floating_zero(struct value value) {
    return value.is_floating && value_real(value) == 0;
}

/* Negates by flipping only the sign, which also works for inf and nan. */
static bool negate_exactly(struct value value, struct value *result) {
    double number;
    if (value_names_number(value, &number))
        *result = value_word(isnan(number) ? "nan" : number > 0 ? "-inf" : "inf");
    else if (value.kind == VALUE_REAL)
        *result = (struct value){VALUE_REAL, value.is_floating, .real = -value.real};
    return result->kind != VALUE_NONE;
}

bool operation_apply(enum expr_kind kind, struct location at, struct value a, struct value b,
                     struct value *result, struct error *error) {
    *result = (struct value){0};
    if (kind == EXPR_SUBTRACT && a.is_negative_zero && negate_exactly(b, result))
        return true;
    if (!need_number(a, at, error) || !need_number(b, at, error))
        return false;
    if (a.kind == VALUE_NONE || b.kind == VALUE_NONE)
        return true;
    if (!on_numbers(kind, at, a, b, result, error))
        return false;
    result->is_floating =
        (a.is_floating || b.is_floating) && !is_shift(kind) && kind != EXPR_FLOOR_DIVIDE;
    if (is_floating_zero(*result) && (is_floating_zero(a) || is_floating_zero(b)))
        result->is_negative_zero = signbit(on_reals(kind, value_real(a), value_real(b)));
    return true;
}

enum builtin_function { MIN, MAX, ABS, CEIL, FLOOR, SQRT, LOG2, CEIL_DIV, SIZEOF };

static const char *const function_names[] = {"min",  "max",  "abs",      "ceil",  "floor",
                                             "sqrt", "log2", "ceil_div", "sizeof"};

bool function_bind(struct expr *call, struct error *error) {
    int function = strings_find(STRINGS(function_names), call->name);
    if (function < 0) {
        error_at(error, call->at, "unknown function '%s'", call->name);
        return error_suggest(error, call->name, STRINGS(function_names));
    }
    call->slot = (size_t)function;
    size_t count = call->operands.count;
    if (function == MIN || function == MAX)
        return count >= 2 || error_at(error, call->at, "%s takes two or more values", call->name);
    return count == (function == CEIL_DIV ? 2 : 1) ||
           error_at(error, call->at, "%s takes %s", call->name,
                    function == CEIL_DIV ? "two values" : "one value");
}

static bool negate(struct location at, struct value a, struct value *result, struct error *error) {
    return operation_apply(EXPR_SUBTRACT, at, value_integer(0), a, result, error);
}

bool function_apply(const struct expr *call, struct value a, struct value b, struct value *result,
                    struct error *error) {
    struct location at = call->at;
    if (call->slot == SIZEOF) {
        enum dtype type;
        if (a.kind != VALUE_WORD || !dtype_named(a.word, &type))
            return error_at(error, at, "sizeof takes a type, such as float");
        *result = value_integer((int64_t)dtypes[type].size);
        return true;
    }
    *result = (struct value){0};
    if (!need_number(a, at, error) || !need_number(b, at, error))
        return false;
    if (a.kind == VALUE_NONE || b.kind == VALUE_NONE)
        return true;
    *result = a;
    switch (call->slot) {
    case MIN: *result = value_order(a, b) <= 0 ? a : b; return true;
    case MAX: *result = value_order(a, b) >= 0 ? a : b; return true;
    case ABS: return !signbit(value_real(a)) || negate(at, a, result, error);
    case CEIL:
    case FLOOR:
        return value_is_whole(a)
                   ? value_from_wide(value_wide(a), result)
                   : finite_result((call->slot == CEIL ? ceil : floor)(a.real), at, result, error);
    case SQRT:
    case LOG2:
        if (!finite_result((call->slot == SQRT ? sqrt : log2)(value_real(a)), at, result, error))
            return false;
        result->is_floating = a.is_floating;
        return true;
    default:
        return negate(at, a, &a, error) &&
               operation_apply(EXPR_FLOOR_DIVIDE, at, a, b, &a, error) &&
               negate(at, a, result, error);
    }
}
