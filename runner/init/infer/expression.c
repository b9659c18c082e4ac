/* An expression is split at its loosest operator, and the parts are walked in turn. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "init/infer/tracer.h"

#define ASSIGNMENTS "= += -= *= /= %= <<= >>= &= |= ^="

static struct value_range one(void) {
    return range_exactly(polynomial_number(1));
}

static bool is_cast(const struct tracer *tracer, const struct token *token) {
    return token_is(token, "(") && !token_is(token - 1, "sizeof") &&
           declaration_starts(&tracer->trace->unit.types, token_inside(token));
}

/* The last of the operators that stands between two operands, or NULL. */
static const struct token *find_binary(const struct tracer *tracer, struct token_range tokens,
                                       const char *operators) {
    const struct token *found = NULL;
    bool follows_operand = false;
    for (const struct token *token = tokens.start; token < tokens.end; token = token_next(token)) {
        if (follows_operand && !token->closer && token_is(token, operators))
            found = token;
        if (!token_is(token, "++ --"))
            follows_operand = token->closer ? follows_operand || !is_cast(tracer, token)
                                            : char_in_identifier(*token->text) ||
                                                  (strchr(".'\"", *token->text) && token->text[1]);
    }
    return found;
}

/* In capitals, as macros are, and none that a header or OpenCL defines. */
static bool looks_undefined(const char *name) {
    static const char *const starts[] = {"CLK_",  "CL_",      "CUDA", "M_",    "FLT_",
                                         "DBL_",  "_",        "FP_",  "HUGE_", "CHAR_",
                                         "Cblas", "INFINITY", "NAN",  "NULL",  "MAXFLOAT"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (string_starts(name, starts[i]))
            return false;
    return !string_ends(name, "_MAX") && !string_ends(name, "_MIN") &&
           !strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
}

static struct value_range tracer_name(struct tracer *tracer, const struct token *name) {
    struct trace *trace = tracer->trace;
    if (isdigit((unsigned char)*name->text)) {
        char *end;
        double number = (double)strtoull(name->text, &end, 0);
        return end[strspn(end, "uUlL")] ? (struct value_range){0}
                                        : range_exactly(polynomial_number(number));
    }
    if (token_is(name, "warpSize"))
        return range_exactly(polynomial_number(32));
    bool is_known = false;
    EACH(unknown, trace->unknowns)
        is_known |= string_equal(unknown->name, name->text);
    /* Kernel Tuner's kernels take the block's shape as these macros. */
    if (token_is(name, "block_size_x block_size_y block_size_z")) {
        char axis = name->text[strlen("block_size_")];
        trace_unknown(trace, (struct unknown){name->text, UNKNOWN_IS_MACRO,
                                              .value = arena_format(trace->arena, "block_%c", axis),
                                              .is_used = !is_known});
        return range_exactly(trace->block[axis - 'x']);
    }
    if (!is_known && !(token_is_name(name) && looks_undefined(name->text)))
        return (struct value_range){0};
    return range_exactly(
        trace_unknown(trace, (struct unknown){name->text, UNKNOWN_IS_MACRO, .is_used = true}));
}

/* What `*pointer` is: a row of an array of rows, or else an element. */
static struct value_range follow(struct tracer *tracer, struct value_range pointer,
                                 enum access access) {
    if (!pointer.array)
        return (struct value_range){.source = pointer.source};
    if (pointer.depth + 1 < pointer.array->declaration.dimension_count) {
        pointer.depth++;
        return pointer;
    }
    pointer.is_reference = false;
    return access ? range_access(tracer, pointer, polynomial_number(pointer.lanes), access)
                  : pointer;
}

static struct value_range tracer_subscript(struct tracer *tracer, struct token_range base,
                                           struct token_range subscript, enum access access) {
    struct value_range pointer = tracer_value(tracer, base),
                       index = tracer_value(tracer, subscript);
    if (pointer.array && pointer.array->kind == ARRAY_SHARED)
        tracer_add_hint(tracer, HINT_SHARED, &index, pointer.array->dimensions[pointer.depth]);
    return follow(tracer, pointer.array ? range_advance(pointer, index) : pointer, access);
}

static struct value_range assign(struct tracer *tracer, struct token_range target,
                                 const struct token *sign, struct value_range value) {
    target = tokens_unwrapped(target);
    bool is_plain = token_is(sign, "=");
    const struct variable *variable =
        target.start + 1 == target.end ? tracer_find(tracer, target) : NULL;
    if (!variable || variable->range->is_reference) {
        tracer_expression(tracer, target, is_plain ? ACCESS_WRITE : ACCESS_READ | ACCESS_WRITE);
        return value;
    }
    value = is_plain ? value : range_combine(sign, *variable->range, value);
    tracer_assign(tracer, target, value);
    return value;
}

static struct value_range tracer_postfix(struct tracer *tracer, struct token_range tokens,
                                         enum access access) {
    const struct token *last = tokens.start;
    while (token_next(last) < tokens.end)
        last = token_next(last);
    struct token_range base = tokens_before(tokens, last);
    struct value_range range;
    if (last == tokens.start)
        return last->closer ? (tracer_value(tracer, token_inside(last)), (struct value_range){0})
                            : tracer_name(tracer, last);
    if (token_is(last, "["))
        return tracer_subscript(tracer, base, token_inside(last), access);
    if (token_is(last, "( {"))
        return tracer_call(tracer, base, token_inside(last));
    if (token_is(last, "++ --")) {
        range = tracer_value(tracer, base);
        assign(tracer, base, last, one());
        return range;
    }
    if (tracer_geometry(tracer, tokens, &range))
        return range;
    base.end--;
    if (token_is(last - 1, "->"))
        return follow(tracer, tracer_value(tracer, base), access | ACCESS_PART);
    if (token_is(last - 1, "::"))
        return tracer_find(tracer, (struct token_range){last, tokens.end})
                   ? tracer_value(tracer, (struct token_range){last, tokens.end})
                   : (struct value_range){0};
    range = tracer_expression(tracer, base, access ? access | ACCESS_PART : access);
    return access ? (struct value_range){.source = range.source} : range;
}

struct value_range tracer_cast(struct tracer *tracer, struct token_range type_phrase,
                               struct value_range range) {
    struct type type = declaration_read(&tracer->trace->unit.types, type_phrase).type;
    if (range.array && type.pointers && type.element) {
        range.lanes = (double)(type.lanes * type_element_size(&type)) /
                      (double)type_element_size(&range.array->declaration.type);
        range.depth =
            range.array->declaration.dimension_count - !!range.array->declaration.dimension_count;
    } else if (range.array && !tokens_has(type_phrase, "void")) {
        range.high.is_known = false;
    }
    return range;
}

static struct value_range tracer_prefix(struct tracer *tracer, struct token_range tokens,
                                        enum access access) {
    const struct token *first = tokens.start;
    struct token_range rest = tokens_after(tokens, first);
    if (token_is(first, "*"))
        return follow(tracer, tracer_value(tracer, rest), access);
    if (token_is(first, "&"))
        return tracer_expression(tracer, rest, ACCESS_NONE);
    if (token_is(first, "++ --"))
        return assign(tracer, rest, first, one());
    if (token_is(first, "sizeof")) {
        struct declaration type =
            declaration_read(&tracer->trace->unit.types, tokens_unwrapped(rest));
        double size = (double)(type.type.lanes * type_element_size(&type.type));
        return type.type.element ? range_exactly(polynomial_number(size)) : (struct value_range){0};
    }
    if (is_cast(tracer, first) && !tokens_is_empty(rest))
        return tracer_cast(tracer, token_inside(first), tracer_value(tracer, rest));
    if (!token_is(first, "+ - ~ !"))
        return tracer_postfix(tracer, tokens, access);
    struct value_range range = tracer_value(tracer, rest);
    if (range.array || token_is(first, "!"))
        return (struct value_range){.source = range.source};
    struct value_range start = range_exactly(polynomial_number(token_is(first, "~") ? -1 : 0));
    return token_is(first, "+") ? range : range_combine(&(struct token){.text = "-"}, start, range);
}

static struct value_range tracer_choice(struct tracer *tracer, struct token_range tokens,
                                        const struct token *mark) {
    struct token_range rest = tokens_after(tokens, mark);
    const struct token *colon = rest.start;
    for (int open = 1; colon < rest.end; colon = token_next(colon))
        if (!(open += token_is(colon, "?") - token_is(colon, ":")))
            break;
    struct value_range sides[2];
    variable_list before = tracer->variables;
    for (int truth = 0; truth < 2; truth++) {
        tracer->variables = tracer_copy_variables(tracer);
        tracer_assume(tracer, tokens_before(tokens, mark), truth);
        sides[truth] =
            tracer_value(tracer, truth ? tokens_before(rest, colon) : tokens_after(rest, colon));
        tracer->variables = before;
    }
    return range_either(sides[0], sides[1]);
}

static struct value_range tracer_binary(struct tracer *tracer, struct token_range tokens,
                                        const struct token *sign) {
    struct value_range sides[] = {tracer_value(tracer, tokens_before(tokens, sign)),
                                  tracer_value(tracer, tokens_after(tokens, sign))};
    for (size_t i = 0; i < 2 && token_is(sign, "+"); i++) {
        tracer_add_hint(tracer, HINT_PITCH, &sides[i], sides[!i].pitch);
        tracer_add_hint(tracer, HINT_STRIDE, &sides[i], sides[!i].multiple);
    }
    struct value_range result =
        token_is(sign, ",") ? sides[1] : range_combine(sign, sides[0], sides[1]);
    for (size_t i = 0; i < 2 && token_is(sign, "*"); i++)
        if (range_is_exact(&sides[i]))
            result.pitch = tracer_note_factor(tracer, &sides[!i], sides[i].low);
    return result;
}

static struct value_range evaluate(struct tracer *tracer, struct token_range tokens,
                                   enum access access) {
    static const char *const levels[] = {
        "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"};
    const struct variable *variable = tracer_find(tracer, tokens);
    if (variable && (tokens.start + 1 == tokens.end || access == ACCESS_READ))
        return variable->range->is_reference ? follow(tracer, *variable->range, access)
                                             : *variable->range;
    const struct token *sign = find_binary(tracer, tokens, ",");
    if (sign)
        return tracer_binary(tracer, tokens, sign);
    sign = tokens_find(tokens, "? " ASSIGNMENTS);
    if (sign < tokens.end)
        return token_is(sign, "?") ? tracer_choice(tracer, tokens, sign)
                                   : assign(tracer, tokens_before(tokens, sign), sign,
                                            tracer_value(tracer, tokens_after(tokens, sign)));
    if (find_binary(tracer, tokens, "&& ||")) {
        tracer_assume(tracer, tokens, tokens_has(tokens, "||"));
        return (struct value_range){0};
    }
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if ((sign = find_binary(tracer, tokens, levels[i])))
            return tracer_binary(tracer, tokens, sign);
    return tracer_prefix(tracer, tokens, access);
}

struct value_range tracer_expression(struct tracer *tracer, struct token_range tokens,
                                     enum access access) {
    tokens = tokens_unwrapped(tokens);
    if (tokens_is_empty(tokens) || !tracer_enter(tracer))
        return (struct value_range){0};
    tracer->steps += (unsigned)((tokens.end - tokens.start) / 32); /* it is scanned for operators */
    struct value_range range = evaluate(tracer, tokens, access);
    tracer->depth--;
    return range;
}

struct value_range tracer_value(struct tracer *tracer, struct token_range tokens) {
    return tracer_expression(tracer, tokens, ACCESS_READ);
}
