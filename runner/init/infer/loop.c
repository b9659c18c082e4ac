/* A loop's body is walked once, with each variable that it changes widened to all of its rounds. */
#include "init/infer/tracer.h"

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
static struct value_range increment(struct tracer *tracer, const struct token *change,
                                    struct token_range around) {
    if (token_is(change, "++"))
        return range_exactly(polynomial_number(1));
    struct token_range rest = tokens_after(around, change);
    return token_is(change, "+=")
               ? tracer_value(tracer, tokens_before(rest, tokens_find(rest, ", ;")))
               : (struct value_range){0};
}

/* Widens what the phrase changes, but for the `counter`. What rises once in each of `rounds` more
 * rounds has an end, and whatever else rises has none. */
static void widen(struct tracer *tracer, struct token_range tokens, const struct token *counter,
                  struct polynomial rounds) {
    const struct token *outermost = tokens.start;
    for (const struct token *token = tokens.start; token < tokens.end; token++) {
        while (outermost < token)
            outermost = token_next(outermost);
        struct token_range name = {token, token + 1};
        const struct token *change = change_at(token);
        const struct variable *variable = change ? tracer_find(tracer, name) : NULL;
        if (!variable || variable->range->is_reference ||
            (counter && token_is(token, counter->text)))
            continue;
        struct value_range range = *variable->range;
        if (token == outermost && token_is(change, "+= ++")) {
            struct polynomial rise =
                polynomial_multiply(rounds, increment(tracer, change, tokens).high);
            range = range_combine(change, range, range_between(polynomial_number(0), rise));
        } else if (token_is(change, FALLS)) {
            range.low = polynomial_number(0);
        } else {
            range.high.is_known = false;
        }
        tracer_assign(tracer, name, range);
    }
}

/* The variable that the step changes first, or NULL. */
static const struct token *find_counter(struct tracer *tracer, struct token_range step) {
    for (const struct token *token = step.start; token < step.end; token++)
        if (change_at(token) && tracer_find(tracer, (struct token_range){token, token + 1}))
            return token;
    return NULL;
}

/* Bounds the counter by the condition. Returns the rounds after the first. */
static struct polynomial bound_counter(struct tracer *tracer, const struct token *counter,
                                       struct token_range condition, struct token_range step) {
    struct token_range name = {counter, counter + 1};
    struct value_range start = *tracer_find(tracer, name)->range;
    struct value_range stride = increment(tracer, change_at(counter), step);
    widen(tracer, (struct token_range){counter, counter + 1}, NULL, (struct polynomial){0});
    tracer_assume(tracer, condition, true);
    struct value_range range = *tracer_find(tracer, name)->range;
    const struct token *sign = tokens_find(condition, "< <= !=");
    struct value_range limit = tracer_value(tracer, tokens_after(condition, sign));
    if (token_is(sign, "!=") && stride.high.is_known)
        range.high = polynomial_plus(limit.high, -1);
    bool keeps_pace = range_is_exact(&start) || !range_is_exact(&limit);
    struct polynomial way = polynomial_subtract(range.high, keeps_pace ? start.high : start.low);
    struct polynomial rounds = polynomial_floor(polynomial_divide(way, stride.high));
    if (keeps_pace && rounds.is_known && range_is_exact(&stride) && !range.array) {
        range.high = polynomial_add(start.high, polynomial_multiply(rounds, stride.high));
        tracer_assign(tracer, name, range);
    }
    return rounds;
}

void tracer_loop(struct tracer *tracer, struct token_range condition, struct token_range step,
                 struct token_range body) {
    variable_list before = tracer->variables;
    struct polynomial trips = tracer->trips, rounds = {0};
    bool is_doubtful = tracer->is_doubtful;
    struct token_range inside = token_is(body.start, "{") ? token_inside(body.start) : body;
    const struct token *counter = find_counter(tracer, step);

    /* Before anything is widened, `i < n` shows the grid of a loop that strides by the grid. */
    tracer->variables = tracer_copy_variables(tracer);
    tracer_assume(tracer, condition, true);
    tracer->variables = before;

    tracer->variables = tracer_copy_variables(tracer);
    if (counter)
        rounds = bound_counter(tracer, counter, condition, step);
    widen(tracer, condition, counter, (struct polynomial){0});
    widen(tracer, step, counter, rounds);
    widen(tracer, inside, counter, rounds);
    if (!counter)
        tracer_assume(tracer, condition, true);
    if (rounds.is_known || !counter) { /* a `while` is taken to be as long as the loops around it */
        tracer->trips = polynomial_multiply(trips, counter ? polynomial_plus(rounds, 1) : trips);
        LIST_ADD(tracer->trace->arena, tracer->trace->trips, tracer->trips);
    }
    tracer_statements(tracer, body);
    tracer_value(tracer, step);

    variable_list after = tracer->variables;
    tracer->variables = before;
    for (size_t i = 0; i < before.count; i++)
        if (after.items[i].is_assigned)
            tracer_assign(tracer, before.items[i].tokens,
                          range_either(*before.items[i].range, *after.items[i].range));
    tracer->trips = trips;
    tracer->is_doubtful = is_doubtful;
}
