/* A loop's body is walked once, with each variable that it changes widened to all of its rounds. */
#include "init/infer/walk.h"

#define RISES "+= ++ *= <<="
#define FALLS "-= -- /= >>="

/* The operator with which the variable is changed at this mention of it, or NULL. */
static const struct token *change_at(const struct token *name) {
    if (!token_is_name(name) || token_is(name - 1, ". ->"))
        return NULL;
    if (token_is(name - 1, "++ --") && !token_is(name + 1, "[ ->"))
        return name - 1;
    bool is_changed = token_is(name + 1, RISES " " FALLS " = %= &= |= ^=");
    return is_changed && (!token_is(name - 1, "*") || token_is(name + 1, "++ --")) ? name + 1
                                                                                   : NULL;
}

/* What a `+=` or `++` adds. */
static struct span increment(struct walk *walk, const struct token *change, struct phrase around) {
    if (token_is(change, "++"))
        return span_exactly(polynomial_number(1));
    struct phrase rest = phrase_after(around, change);
    return token_is(change, "+=") ? walk_value(walk, phrase_before(rest, phrase_find(rest, ", ;")))
                                  : (struct span){0};
}

/* Widens what the phrase changes, but for the `counter`. What rises once in each of `rounds` more
 * rounds has an end, and whatever else rises has none. */
static void widen(struct walk *walk, struct phrase phrase, const struct token *counter,
                  struct polynomial rounds) {
    const struct token *outermost = phrase.start;
    for (const struct token *token = phrase.start; token < phrase.end; token++) {
        while (outermost < token)
            outermost = token_next(outermost);
        struct phrase name = {token, token + 1};
        const struct token *change = change_at(token);
        const struct fact *fact = change ? walk_find(walk, name) : NULL;
        if (!fact || fact->span->is_reference || (counter && token_is(token, counter->text)))
            continue;
        struct span span = *fact->span;
        if (token == outermost && token_is(change, "+= ++")) {
            struct polynomial rise =
                polynomial_multiply(rounds, increment(walk, change, phrase).high);
            span = span_combine(change, span, span_between(polynomial_number(0), rise));
        } else if (token_is(change, FALLS)) {
            span.low = polynomial_number(0);
        } else {
            span.high.is_known = false;
        }
        walk_assign(walk, name, span);
    }
}

/* The variable that the step changes first, or NULL. */
static const struct token *find_counter(struct walk *walk, struct phrase step) {
    for (const struct token *token = step.start; token < step.end; token++)
        if (change_at(token) && walk_find(walk, (struct phrase){token, token + 1}))
            return token;
    return NULL;
}

/* Bounds the counter by the condition. Returns the rounds after the first. */
static struct polynomial bound_counter(struct walk *walk, const struct token *counter,
                                       struct phrase condition, struct phrase step) {
    struct phrase name = {counter, counter + 1};
    struct span start = *walk_find(walk, name)->span;
    struct span stride = increment(walk, change_at(counter), step);
    widen(walk, (struct phrase){counter, counter + 1}, NULL, (struct polynomial){0});
    walk_assume(walk, condition, true);
    struct span span = *walk_find(walk, name)->span;
    const struct token *sign = phrase_find(condition, "< <= !=");
    struct span limit = walk_value(walk, phrase_after(condition, sign));
    if (token_is(sign, "!=") && stride.high.is_known)
        span.high = polynomial_plus(limit.high, -1);
    bool keeps_pace = span_is_exact(&start) || !span_is_exact(&limit);
    struct polynomial way = polynomial_subtract(span.high, keeps_pace ? start.high : start.low);
    struct polynomial rounds = polynomial_floor(polynomial_divide(way, stride.high));
    if (keeps_pace && rounds.is_known && span_is_exact(&stride) && !span.array) {
        span.high = polynomial_add(start.high, polynomial_multiply(rounds, stride.high));
        walk_assign(walk, name, span);
    }
    return rounds;
}

void walk_loop(struct walk *walk, struct phrase condition, struct phrase step, struct phrase body) {
    fact_list before = walk->facts;
    struct polynomial trips = walk->trips, rounds = {0};
    bool is_doubtful = walk->is_doubtful;
    struct phrase inside = token_is(body.start, "{") ? token_inside(body.start) : body;
    const struct token *counter = find_counter(walk, step);

    /* Before anything is widened, `i < n` shows the grid of a loop that strides by the grid. */
    walk->facts = walk_copy_facts(walk);
    walk_assume(walk, condition, true);
    walk->facts = before;

    walk->facts = walk_copy_facts(walk);
    if (counter)
        rounds = bound_counter(walk, counter, condition, step);
    widen(walk, condition, counter, (struct polynomial){0});
    widen(walk, step, counter, rounds);
    widen(walk, inside, counter, rounds);
    if (!counter)
        walk_assume(walk, condition, true);
    if (rounds.is_known || !counter) { /* a `while` is taken to be as long as the loops around it */
        walk->trips = polynomial_multiply(trips, counter ? polynomial_plus(rounds, 1) : trips);
        LIST_ADD(walk->trace->arena, walk->trace->trips, walk->trips);
    }
    walk_statements(walk, body);
    walk_value(walk, step);

    fact_list after = walk->facts;
    walk->facts = before;
    for (size_t i = 0; i < before.count; i++)
        if (after.items[i].is_assigned)
            walk_assign(walk, before.items[i].phrase,
                        span_either(*before.items[i].span, *after.items[i].span));
    walk->trips = trips;
    walk->is_doubtful = is_doubtful;
}
