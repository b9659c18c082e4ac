/* An expression is split at its loosest operator, and the parts are walked in turn. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "init/infer/walk.h"

#define ASSIGNMENTS "= += -= *= /= %= <<= >>= &= |= ^="

static struct span one(void) {
    return span_exactly(polynomial_number(1));
}

static bool is_cast(const struct walk *walk, const struct token *token) {
    return token_is(token, "(") && !token_is(token - 1, "sizeof") &&
           declaration_starts(&walk->trace->outline.types, token_inside(token));
}

/* The last of the operators that stands between two operands, or NULL. */
static const struct token *find_binary(const struct walk *walk, struct phrase phrase,
                                       const char *operators) {
    const struct token *found = NULL;
    bool follows_operand = false;
    for (const struct token *token = phrase.start; token < phrase.end; token = token_next(token)) {
        if (follows_operand && !token->closer && token_is(token, operators))
            found = token;
        if (!token_is(token, "++ --"))
            follows_operand = token->closer ? follows_operand || !is_cast(walk, token)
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

static struct span walk_name(struct walk *walk, const struct token *name) {
    struct trace *trace = walk->trace;
    if (isdigit((unsigned char)*name->text)) {
        char *end;
        double number = (double)strtoull(name->text, &end, 0);
        return end[strspn(end, "uUlL")] ? (struct span){0}
                                        : span_exactly(polynomial_number(number));
    }
    if (token_is(name, "warpSize"))
        return span_exactly(polynomial_number(32));
    bool is_known = false;
    EACH(unknown, trace->unknowns)
        is_known |= string_equal(unknown->name, name->text);
    /* Kernel Tuner's kernels take the block's shape as these macros. */
    if (token_is(name, "block_size_x block_size_y block_size_z")) {
        char axis = name->text[strlen("block_size_")];
        trace_unknown(trace, (struct unknown){name->text, UNKNOWN_IS_MACRO,
                                              .value = arena_format(trace->arena, "block_%c", axis),
                                              .is_used = !is_known});
        return span_exactly(trace->block[axis - 'x']);
    }
    if (!is_known && !(token_is_name(name) && looks_undefined(name->text)))
        return (struct span){0};
    return span_exactly(
        trace_unknown(trace, (struct unknown){name->text, UNKNOWN_IS_MACRO, .is_used = true}));
}

/* What `*pointer` is: a row of an array of rows, or else an element. */
static struct span follow(struct walk *walk, struct span pointer, enum access access) {
    if (!pointer.array)
        return (struct span){.source = pointer.source};
    if (pointer.depth + 1 < pointer.array->declaration.dimension_count) {
        pointer.depth++;
        return pointer;
    }
    pointer.is_reference = false;
    return access ? span_access(walk, pointer, polynomial_number(pointer.lanes), access) : pointer;
}

static struct span walk_subscript(struct walk *walk, struct phrase base, struct phrase subscript,
                                  enum access access) {
    struct span pointer = walk_value(walk, base), index = walk_value(walk, subscript);
    if (pointer.array && pointer.array->kind == ARRAY_SHARED)
        walk_add_clue(walk, CLUE_SHARED, &index, pointer.array->dimensions[pointer.depth]);
    return follow(walk, pointer.array ? span_advance(pointer, index) : pointer, access);
}

static struct span assign(struct walk *walk, struct phrase target, const struct token *sign,
                          struct span value) {
    target = phrase_unwrapped(target);
    bool is_plain = token_is(sign, "=");
    const struct fact *fact = target.start + 1 == target.end ? walk_find(walk, target) : NULL;
    if (!fact || fact->span->is_reference) {
        walk_expression(walk, target, is_plain ? ACCESS_WRITE : ACCESS_READ | ACCESS_WRITE);
        return value;
    }
    value = is_plain ? value : span_combine(sign, *fact->span, value);
    walk_assign(walk, target, value);
    return value;
}

static struct span walk_postfix(struct walk *walk, struct phrase phrase, enum access access) {
    const struct token *last = phrase.start;
    while (token_next(last) < phrase.end)
        last = token_next(last);
    struct phrase base = phrase_before(phrase, last);
    struct span span;
    if (last == phrase.start)
        return last->closer ? (walk_value(walk, token_inside(last)), (struct span){0})
                            : walk_name(walk, last);
    if (token_is(last, "["))
        return walk_subscript(walk, base, token_inside(last), access);
    if (token_is(last, "( {"))
        return walk_call(walk, base, token_inside(last));
    if (token_is(last, "++ --")) {
        span = walk_value(walk, base);
        assign(walk, base, last, one());
        return span;
    }
    if (walk_geometry(walk, phrase, &span))
        return span;
    base.end--;
    if (token_is(last - 1, "->"))
        return follow(walk, walk_value(walk, base), access | ACCESS_PART);
    if (token_is(last - 1, "::"))
        return walk_find(walk, (struct phrase){last, phrase.end})
                   ? walk_value(walk, (struct phrase){last, phrase.end})
                   : (struct span){0};
    span = walk_expression(walk, base, access ? access | ACCESS_PART : access);
    return access ? (struct span){.source = span.source} : span;
}

struct span walk_cast(struct walk *walk, struct phrase type_phrase, struct span span) {
    struct type type = declaration_read(&walk->trace->outline.types, type_phrase).type;
    if (span.array && type.pointers && type.element) {
        span.lanes = (double)(type.lanes * type_element_size(&type)) /
                     (double)type_element_size(&span.array->declaration.type);
        span.depth =
            span.array->declaration.dimension_count - !!span.array->declaration.dimension_count;
    } else if (span.array && !phrase_has(type_phrase, "void")) {
        span.high.is_known = false;
    }
    return span;
}

static struct span walk_prefix(struct walk *walk, struct phrase phrase, enum access access) {
    const struct token *first = phrase.start;
    struct phrase rest = phrase_after(phrase, first);
    if (token_is(first, "*"))
        return follow(walk, walk_value(walk, rest), access);
    if (token_is(first, "&"))
        return walk_expression(walk, rest, ACCESS_NONE);
    if (token_is(first, "++ --"))
        return assign(walk, rest, first, one());
    if (token_is(first, "sizeof")) {
        struct declaration type =
            declaration_read(&walk->trace->outline.types, phrase_unwrapped(rest));
        double size = (double)(type.type.lanes * type_element_size(&type.type));
        return type.type.element ? span_exactly(polynomial_number(size)) : (struct span){0};
    }
    if (is_cast(walk, first) && !phrase_is_empty(rest))
        return walk_cast(walk, token_inside(first), walk_value(walk, rest));
    if (!token_is(first, "+ - ~ !"))
        return walk_postfix(walk, phrase, access);
    struct span span = walk_value(walk, rest);
    if (span.array || token_is(first, "!"))
        return (struct span){.source = span.source};
    struct span start = span_exactly(polynomial_number(token_is(first, "~") ? -1 : 0));
    return token_is(first, "+") ? span : span_combine(&(struct token){.text = "-"}, start, span);
}

static struct span walk_choice(struct walk *walk, struct phrase phrase, const struct token *mark) {
    struct phrase rest = phrase_after(phrase, mark);
    const struct token *colon = rest.start;
    for (int open = 1; colon < rest.end; colon = token_next(colon))
        if (!(open += token_is(colon, "?") - token_is(colon, ":")))
            break;
    struct span sides[2];
    fact_list before = walk->facts;
    for (int truth = 0; truth < 2; truth++) {
        walk->facts = walk_copy_facts(walk);
        walk_assume(walk, phrase_before(phrase, mark), truth);
        sides[truth] =
            walk_value(walk, truth ? phrase_before(rest, colon) : phrase_after(rest, colon));
        walk->facts = before;
    }
    return span_either(sides[0], sides[1]);
}

static struct span walk_binary(struct walk *walk, struct phrase phrase, const struct token *sign) {
    struct span sides[] = {walk_value(walk, phrase_before(phrase, sign)),
                           walk_value(walk, phrase_after(phrase, sign))};
    for (size_t i = 0; i < 2 && token_is(sign, "+"); i++) {
        walk_add_clue(walk, CLUE_PITCH, &sides[i], sides[!i].pitch);
        walk_add_clue(walk, CLUE_STRIDE, &sides[i], sides[!i].multiple);
    }
    struct span result = token_is(sign, ",") ? sides[1] : span_combine(sign, sides[0], sides[1]);
    for (size_t i = 0; i < 2 && token_is(sign, "*"); i++)
        if (span_is_exact(&sides[i]))
            result.pitch = walk_note_factor(walk, &sides[!i], sides[i].low);
    return result;
}

static struct span evaluate(struct walk *walk, struct phrase phrase, enum access access) {
    static const char *const levels[] = {
        "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"};
    const struct fact *fact = walk_find(walk, phrase);
    if (fact && (phrase.start + 1 == phrase.end || access == ACCESS_READ))
        return fact->span->is_reference ? follow(walk, *fact->span, access) : *fact->span;
    const struct token *sign = find_binary(walk, phrase, ",");
    if (sign)
        return walk_binary(walk, phrase, sign);
    sign = phrase_find(phrase, "? " ASSIGNMENTS);
    if (sign < phrase.end)
        return token_is(sign, "?") ? walk_choice(walk, phrase, sign)
                                   : assign(walk, phrase_before(phrase, sign), sign,
                                            walk_value(walk, phrase_after(phrase, sign)));
    if (find_binary(walk, phrase, "&& ||")) {
        walk_assume(walk, phrase, phrase_has(phrase, "||"));
        return (struct span){0};
    }
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if ((sign = find_binary(walk, phrase, levels[i])))
            return walk_binary(walk, phrase, sign);
    return walk_prefix(walk, phrase, access);
}

struct span walk_expression(struct walk *walk, struct phrase phrase, enum access access) {
    phrase = phrase_unwrapped(phrase);
    if (phrase_is_empty(phrase) || !walk_enter(walk))
        return (struct span){0};
    walk->steps += (unsigned)((phrase.end - phrase.start) / 32); /* it is scanned for operators */
    struct span span = evaluate(walk, phrase, access);
    walk->depth--;
    return span;
}

struct span walk_value(struct walk *walk, struct phrase phrase) {
    return walk_expression(walk, phrase, ACCESS_READ);
}
