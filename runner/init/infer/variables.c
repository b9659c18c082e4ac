/* The range of each variable, how conditions narrow it, and the launch hints that they give. */
#include <string.h>

#include "init/infer/tracer.h"

enum { MAX_TRACE_DEPTH = 150, MAX_TRACE_STEPS = 50000 };

bool tracer_enter(struct tracer *tracer) {
    bool may = tracer->depth < MAX_TRACE_DEPTH && tracer->steps++ < MAX_TRACE_STEPS;
    tracer->depth += may;
    if (!may)
        EACH(array, tracer->trace->arrays)
            (*array)->use.is_unbounded = (*array)->use.is_used = true;
    return may;
}

struct variable *tracer_find(struct tracer *tracer, struct token_range tokens) {
    tracer->steps += (unsigned)(tracer->variables.count / 256);
    for (size_t i = tracer->variables.count; i--;)
        if (tokens_equal(tracer->variables.items[i].tokens, tokens))
            return &tracer->variables.items[i];
    return NULL;
}

static const struct index_range *keep(struct tracer *tracer, struct index_range range) {
    return memcpy(arena_new(&tracer->arena, 1, sizeof range), &range, sizeof range);
}

void tracer_declare(struct tracer *tracer, variable_list *scope, const struct token *name,
                    struct index_range range) {
    LIST_ADD(&tracer->arena, *scope,
             (struct variable){{name, name + 1}, .range = keep(tracer, range)});
}

void tracer_assign(struct tracer *tracer, struct token_range name, struct index_range range) {
    struct variable *variable = tracer_find(tracer, name);
    if (variable)
        *variable = (struct variable){name, keep(tracer, range), true};
}

variable_list tracer_copy_variables(struct tracer *tracer) {
    variable_list copy = {0};
    tracer->steps += (unsigned)(tracer->variables.count / 32); /* which bounds the memory too */
    LIST_EXPECT(&tracer->arena, copy, tracer->variables.count + 4);
    EACH(variable, tracer->variables)
        LIST_ADD(&tracer->arena, copy,
                 (struct variable){variable->tokens, .range = variable->range});
    return copy;
}

/* A smaller number is probably a special case if it is a bound, and a tile if it is a factor. */
static bool is_large_number(struct polynomial size) {
    return polynomial_is_number(size) && polynomial_exceeds(size, polynomial_number(63));
}

void tracer_add_hint(struct tracer *tracer, enum hint_kind kind, const struct index_range *range,
                     struct polynomial limit) {
    bool is_grid = kind == HINT_GUARD || kind == HINT_PITCH || kind == HINT_EDGE;
    size_t first = is_grid ? UNKNOWN_GRID : UNKNOWN_BLOCK;
    if (!limit.is_known || polynomial_uses(limit, first, UNKNOWN_OWN - first))
        return;
    for (size_t dimension = 0; dimension < 3; dimension++) {
        struct polynomial unknown = polynomial_unknown(first + dimension), size;
        struct polynomial factor = polynomial_coefficient(range->high, first + dimension);
        struct polynomial rest = polynomial_subtract(polynomial_plus(range->high, 1),
                                                     polynomial_multiply(factor, unknown));
        if (polynomial_uses(rest, first, UNKNOWN_OWN - first) ||
            polynomial_uses(factor, first, UNKNOWN_OWN - first))
            continue;
        if (is_grid)
            size = polynomial_divide(polynomial_cover(limit, limit), factor);
        else if (polynomial_is(factor, 1)) /* a halo is as wide at both ends */
            size = polynomial_subtract(polynomial_subtract(limit, rest), range->low);
        else
            continue;
        if (size.is_known && size.count)
            LIST_ADD(tracer->trace->arena, tracer->trace->hints,
                     (struct launch_hint){kind, dimension, size});
    }
}

void tracer_note_edge(struct tracer *tracer, const struct index_range *range,
                      const struct index_range *edge) {
    if (range_is_exact(edge) && !polynomial_is_number(edge->high))
        tracer_add_hint(tracer, HINT_EDGE, range, edge->high);
}

struct polynomial tracer_note_factor(struct tracer *tracer, const struct index_range *range,
                                     struct polynomial factor) {
    struct trace *trace = tracer->trace;
    bool is_given = false;
    for (size_t i = 0; i < trace->unknowns.count; i++)
        is_given |= trace->unknowns.items[i].kind == UNKNOWN_IS_SCALAR &&
                    polynomial_uses(factor, UNKNOWN_OWN + i, 1);
    for (size_t i = 0; i < 3 && !is_given && !polynomial_uses(factor, UNKNOWN_GRID, 3); i++)
        if (polynomial_equal(polynomial_plus(range->high, 1), polynomial_unknown(UNKNOWN_GRID + i)))
            LIST_ADD(trace->arena, trace->hints, (struct launch_hint){HINT_STEP, i, factor});
    return is_given || is_large_number(factor) ? factor : range->pitch;
}

static void narrow(struct tracer *tracer, struct token_range tokens, struct index_range range) {
    tokens = tokens_unwrapped(tokens);
    struct variable *variable = tracer_find(tracer, tokens);
    if (variable)
        variable->range = keep(tracer, range);
    else
        LIST_ADD(&tracer->arena, tracer->variables,
                 (struct variable){tokens, .range = keep(tracer, range)});
}

/* Lowers the upper bound of an expression. For `i + 4 <= n`, that of `i` is lowered too. */
static void narrow_from_above(struct tracer *tracer, struct token_range tokens,
                              struct index_range range, struct index_range limit) {
    tokens = tokens_unwrapped(tokens);
    range.high = range_min(range, limit).high;
    range.source = range.source ? range.source : limit.source;
    narrow(tracer, tokens, range);
    if (!token_is(tokens.start + 1, "+") || !token_is_name(tokens.start))
        return;
    struct token_range first = tokens_before(tokens, tokens.start + 1);
    struct index_range variable = tracer_value(tracer, first);
    struct index_range added = tracer_value(tracer, tokens_after(tokens, first.end));
    limit.high = polynomial_subtract(limit.high, added.low);
    if (range_is_exact(&added) && !range_is_exact(&variable))
        narrow_from_above(tracer, first, variable, limit);
}

/* Assumes that small + gap <= large. */
static bool assume_order(struct tracer *tracer, struct token_range small, struct token_range large,
                         int gap) {
    struct index_range a = tracer_value(tracer, small), b = tracer_value(tracer, large);
    if (a.array || b.array)
        return false;
    struct polynomial limit = polynomial_plus(b.high, 1 - gap);
    if (!polynomial_is_number(limit) || is_large_number(limit))
        tracer_add_hint(tracer, HINT_GUARD, &a, limit);
    if (!range_is_exact(&a))
        narrow_from_above(
            tracer, small, a,
            (struct index_range){.high = polynomial_plus(limit, -1), .source = b.source});
    if (!range_is_exact(&b) && range_is_exact(&a)) {
        b.low = range_max(b, range_exactly(polynomial_plus(a.low, gap))).low;
        narrow(tracer, large, b);
    }
    return !a.source && !b.source && a.low.is_known && b.low.is_known;
}

static bool assume_equality(struct tracer *tracer, struct token_range left,
                            struct token_range right, bool is_true) {
    struct index_range a = tracer_value(tracer, left), b = tracer_value(tracer, right);
    if (a.array || a.source || !range_is_exact(&b) || range_is_exact(&a))
        return a.array || range_is_exact(&a);
    tracer_note_edge(tracer, &a, &b);
    if (is_true)
        a = b;
    else if (polynomial_equal(a.low, b.low))
        a.low = polynomial_plus(a.low, 1);
    else if (polynomial_equal(a.high, b.high))
        a.high = polynomial_plus(a.high, -1);
    narrow(tracer, left, a);
    return !tokens_has(tokens_unwrapped(left), "% &");
}

static bool assume_joined(struct tracer *tracer, struct token_range condition,
                          const struct token *sign, bool is_true) {
    bool go_on = token_is(sign, "&&");
    variable_list before = tracer->variables;
    if (is_true != go_on) /* it is not known which side decided */
        tracer->variables = tracer_copy_variables(tracer);
    bool is_understood = tracer_assume(tracer, tokens_before(condition, sign), go_on);
    is_understood &= tracer_assume(tracer, tokens_after(condition, sign), go_on);
    if (is_true != go_on)
        tracer->variables = before;
    return is_understood;
}

static bool assume(struct tracer *tracer, struct token_range condition, bool is_true) {
    const struct token *sign = tokens_find(condition, tokens_has(condition, "||") ? "||" : "&&");
    if (sign < condition.end)
        return assume_joined(tracer, condition, sign, is_true);
    sign = tokens_find(condition, "< <= > >= == !=");
    if (sign == condition.end && token_is(condition.start, "!"))
        return tracer_assume(tracer, tokens_after(condition, condition.start), !is_true);
    if (sign == condition.end) {
        struct index_range range = tracer_value(tracer, condition);
        return range.array || range_is_exact(&range);
    }
    struct token_range left = tokens_before(condition, sign), right = tokens_after(condition, sign);
    if (token_is(sign, "== !="))
        return assume_equality(tracer, left, right, is_true == token_is(sign, "=="));
    int gap = token_is(sign, "< >") == is_true;
    return token_is(sign, "< <=") == is_true ? assume_order(tracer, left, right, gap)
                                             : assume_order(tracer, right, left, gap);
}

bool tracer_assume(struct tracer *tracer, struct token_range condition, bool is_true) {
    if (!tracer_enter(tracer))
        return false;
    bool is_understood = assume(tracer, tokens_unwrapped(condition), is_true);
    tracer->depth--;
    return is_understood;
}
