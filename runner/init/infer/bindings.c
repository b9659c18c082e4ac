/* What is known of each variable, and what conditions add to it. */
#include <string.h>

#include "init/infer/walk.h"

enum { DEEPEST_WALK = 150, LONGEST_WALK = 50000 };

bool walk_enter(struct walk *walk) {
    bool may = walk->depth < DEEPEST_WALK && walk->steps++ < LONGEST_WALK;
    walk->depth += may;
    if (!may)
        EACH(array, walk->trace->arrays)
            (*array)->use.is_unbounded = (*array)->use.is_used = true;
    return may;
}

struct fact *walk_find(struct walk *walk, struct phrase phrase) {
    walk->steps += (unsigned)(walk->facts.count / 256);
    for (size_t i = walk->facts.count; i--;)
        if (phrase_equal(walk->facts.items[i].phrase, phrase))
            return &walk->facts.items[i];
    return NULL;
}

static const struct span *keep(struct walk *walk, struct span span) {
    return memcpy(arena_new(&walk->arena, 1, sizeof span), &span, sizeof span);
}

struct fact fact_new(struct walk *walk, const struct token *name, struct span span) {
    return (struct fact){{name, name + 1}, .span = keep(walk, span)};
}

void walk_declare(struct walk *walk, const struct token *name, struct span span) {
    if (name)
        LIST_ADD(&walk->arena, walk->facts, fact_new(walk, name, span));
}

void walk_assign(struct walk *walk, struct phrase name, struct span span) {
    struct fact *fact = walk_find(walk, name);
    if (fact)
        *fact = (struct fact){name, keep(walk, span), true};
}

fact_list walk_copy_facts(struct walk *walk) {
    fact_list copy = {0};
    walk->steps += (unsigned)(walk->facts.count / 32); /* which bounds the memory too */
    LIST_EXPECT(&walk->arena, copy, walk->facts.count + 4);
    EACH(fact, walk->facts)
        LIST_ADD(&walk->arena, copy, (struct fact){fact->phrase, .span = fact->span});
    return copy;
}

/* Smaller bounds pick special cases, and smaller factors tiles. */
static bool is_large_number(struct polynomial size) {
    return polynomial_is_number(size) && polynomial_exceeds(size, polynomial_number(63));
}

void walk_add_clue(struct walk *walk, enum clue_kind kind, const struct span *span,
                   struct polynomial limit) {
    bool is_grid = kind <= CLUE_EDGE;
    size_t first = is_grid ? UNKNOWN_GRID : UNKNOWN_BLOCK;
    if (!limit.is_known || polynomial_uses(limit, first, UNKNOWN_OWN - first))
        return;
    for (size_t dimension = 0; dimension < 3; dimension++) {
        struct polynomial unknown = polynomial_unknown(first + dimension), size;
        struct polynomial factor = polynomial_coefficient(span->high, first + dimension);
        struct polynomial rest = polynomial_subtract(polynomial_plus(span->high, 1),
                                                     polynomial_multiply(factor, unknown));
        if (polynomial_uses(rest, first, UNKNOWN_OWN - first) ||
            polynomial_uses(factor, first, UNKNOWN_OWN - first))
            continue;
        if (is_grid)
            size = polynomial_divide(polynomial_cover(limit, limit), factor);
        else if (polynomial_is(factor, 1)) /* a halo is as wide at both ends */
            size = polynomial_subtract(polynomial_subtract(limit, rest), span->low);
        else
            continue;
        if (size.is_known && size.count)
            LIST_ADD(walk->trace->arena, walk->trace->clues, (struct clue){kind, dimension, size});
    }
}

void walk_note_edge(struct walk *walk, const struct span *span, const struct span *edge) {
    if (span_is_exact(edge) && !polynomial_is_number(edge->high))
        walk_add_clue(walk, CLUE_EDGE, span, edge->high);
}

struct polynomial walk_note_factor(struct walk *walk, const struct span *span,
                                   struct polynomial factor) {
    struct trace *trace = walk->trace;
    bool is_given = false;
    for (size_t i = 0; i < trace->unknowns.count; i++)
        is_given |= trace->unknowns.items[i].kind == UNKNOWN_IS_SCALAR &&
                    polynomial_uses(factor, UNKNOWN_OWN + i, 1);
    for (size_t i = 0; i < 3 && !is_given && !polynomial_uses(factor, UNKNOWN_GRID, 3); i++)
        if (polynomial_equal(polynomial_plus(span->high, 1), polynomial_unknown(UNKNOWN_GRID + i)))
            LIST_ADD(trace->arena, trace->clues, (struct clue){CLUE_STEP, i, factor});
    return is_given || is_large_number(factor) ? factor : span->pitch;
}

static void narrow(struct walk *walk, struct phrase phrase, struct span span) {
    phrase = phrase_unwrapped(phrase);
    struct fact *fact = walk_find(walk, phrase);
    if (fact)
        fact->span = keep(walk, span);
    else
        LIST_ADD(&walk->arena, walk->facts, (struct fact){phrase, .span = keep(walk, span)});
}

/* `i + 4 <= n` bounds `i` too. */
static void narrow_from_above(struct walk *walk, struct phrase phrase, struct span span,
                              struct span limit) {
    phrase = phrase_unwrapped(phrase);
    span.high = span_least(span, limit).high;
    span.source = span.source ? span.source : limit.source;
    narrow(walk, phrase, span);
    if (!token_is(phrase.start + 1, "+") || !token_is_name(phrase.start))
        return;
    struct phrase first = phrase_before(phrase, phrase.start + 1);
    struct span variable = walk_value(walk, first);
    struct span added = walk_value(walk, phrase_after(phrase, first.end));
    limit.high = polynomial_subtract(limit.high, added.low);
    if (span_is_exact(&added) && !span_is_exact(&variable))
        narrow_from_above(walk, first, variable, limit);
}

/* That small + gap <= large. */
static bool assume_order(struct walk *walk, struct phrase small, struct phrase large, int gap) {
    struct span a = walk_value(walk, small), b = walk_value(walk, large);
    if (a.array || b.array)
        return false;
    struct polynomial limit = polynomial_plus(b.high, 1 - gap);
    if (!polynomial_is_number(limit) || is_large_number(limit))
        walk_add_clue(walk, CLUE_GUARD, &a, limit);
    if (!span_is_exact(&a))
        narrow_from_above(walk, small, a,
                          (struct span){.high = polynomial_plus(limit, -1), .source = b.source});
    if (!span_is_exact(&b) && span_is_exact(&a)) {
        b.low = span_greatest(b, span_exactly(polynomial_plus(a.low, gap))).low;
        narrow(walk, large, b);
    }
    return !a.source && !b.source && a.low.is_known && b.low.is_known;
}

static bool assume_equality(struct walk *walk, struct phrase left, struct phrase right,
                            bool truth) {
    struct span a = walk_value(walk, left), b = walk_value(walk, right);
    if (a.array || a.source || !span_is_exact(&b) || span_is_exact(&a))
        return a.array || span_is_exact(&a);
    walk_note_edge(walk, &a, &b);
    if (truth)
        a = b;
    else if (polynomial_equal(a.low, b.low))
        a.low = polynomial_plus(a.low, 1);
    else if (polynomial_equal(a.high, b.high))
        a.high = polynomial_plus(a.high, -1);
    narrow(walk, left, a);
    return !phrase_has(phrase_unwrapped(left), "% &");
}

static bool assume_joined(struct walk *walk, struct phrase condition, const struct token *sign,
                          bool truth) {
    bool go_on = token_is(sign, "&&");
    fact_list before = walk->facts;
    if (truth != go_on) /* it is not known which side decided */
        walk->facts = walk_copy_facts(walk);
    bool is_understood = walk_assume(walk, phrase_before(condition, sign), go_on);
    is_understood &= walk_assume(walk, phrase_after(condition, sign), go_on);
    if (truth != go_on)
        walk->facts = before;
    return is_understood;
}

static bool assume(struct walk *walk, struct phrase condition, bool truth) {
    const struct token *sign = phrase_find(condition, phrase_has(condition, "||") ? "||" : "&&");
    if (sign < condition.end)
        return assume_joined(walk, condition, sign, truth);
    sign = phrase_find(condition, "< <= > >= == !=");
    if (sign == condition.end && token_is(condition.start, "!"))
        return walk_assume(walk, phrase_after(condition, condition.start), !truth);
    if (sign == condition.end) {
        struct span span = walk_value(walk, condition);
        return span.array || span_is_exact(&span);
    }
    struct phrase left = phrase_before(condition, sign), right = phrase_after(condition, sign);
    if (token_is(sign, "== !="))
        return assume_equality(walk, left, right, truth == token_is(sign, "=="));
    int gap = token_is(sign, "< >") == truth;
    return token_is(sign, "< <=") == truth ? assume_order(walk, left, right, gap)
                                           : assume_order(walk, right, left, gap);
}

bool walk_assume(struct walk *walk, struct phrase condition, bool truth) {
    if (!walk_enter(walk))
        return false;
    bool is_understood = assume(walk, phrase_unwrapped(condition), truth);
    walk->depth--;
    return is_understood;
}
