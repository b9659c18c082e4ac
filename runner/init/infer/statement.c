/* Traces statements. Both sides of a branch are traced, and their variables joined. A loop's body
 * is traced once, with each variable that the loop changes widened to cover all rounds. */
#include "init/infer/tracer.h"

struct index_range tracer_array(struct tracer *tracer, const struct declaration *declaration,
                                enum array_kind kind) {
    struct array *array = trace_array(tracer->trace, declaration, kind);
    for (size_t i = 0; i < declaration->dimension_count; i++)
        array->dimensions[i] = tracer_value(tracer, declaration->dimensions[i]).high;
    struct index_range pointer = range_number(0);
    pointer.array = array;
    pointer.lanes = (double)array->declaration.type.lanes;
    pointer.is_reference = !declaration->type.pointers && !declaration->dimension_count;
    return pointer;
}

/* A template reaches its `extern __shared__` array through a helper: `T *p = Shared<T>();`. */
static bool is_shared_helper(const struct trace *trace, const struct declaration *variable) {
    struct token_range all = trace->unit.tokens, value = variable->initializer;
    if (!variable->type.pointers || tokens_is_empty(value) || !token_is(value.end - 2, "("))
        return false;
    for (const struct token *token = all.start; token < trace->kernel->head.start; token++)
        if (token_is(token, "extern") && token_is(token + 1, "__shared__"))
            return true;
    return false;
}

static struct index_range initial_value(struct tracer *tracer, const struct declaration *variable) {
    struct token_range specifiers = variable->specifiers;
    if (tokens_has(specifiers, "__shared__ __local local") && !variable->type.pointers)
        return tracer_array(tracer, variable,
                            tokens_has(specifiers, "extern") ? ARRAY_DYNAMIC : ARRAY_SHARED);
    if (tokens_has(specifiers, "__constant__") && tokens_is_empty(variable->initializer) &&
        variable->type.element && !variable->type.pointers)
        return tracer_array(tracer, variable, ARRAY_SYMBOL);
    struct index_range range = tracer_expression(
        tracer, variable->initializer, variable->is_reference ? ACCESS_NONE : ACCESS_READ);
    if (!range.array && is_shared_helper(tracer->trace, variable))
        return tracer_array(tracer, variable, ARRAY_DYNAMIC);
    range.is_reference = range.array && variable->is_reference && !variable->type.pointers;
    bool is_real = variable->type.element && !variable->type.pointers && !range.array &&
                   !type_is_integer(&variable->type);
    return is_real || variable->dimension_count ? (struct index_range){.source = range.source}
                                                : range;
}

static void declare_enumerators(struct tracer *tracer, struct token_range list) {
    token_range_list enumerators = tokens_split(&tracer->arena, list, ",");
    struct polynomial value = polynomial_number(0);
    EACH(enumerator, enumerators) {
        if (tokens_has(*enumerator, "="))
            value =
                tracer_value(tracer, tokens_after(*enumerator, tokens_find(*enumerator, "="))).high;
        tracer_declare(tracer, &tracer->variables, enumerator->start, range_exactly(value));
        value = polynomial_plus(value, 1);
    }
}

static void trace_simple(struct tracer *tracer, struct token_range statement) {
    struct trace *trace = tracer->trace;
    if (tokens_has(statement, "enum") && tokens_has(statement, "{"))
        declare_enumerators(tracer, token_inside(tokens_find(statement, "{")));
    if (declaration_add_types(trace->arena, &trace->unit.types, statement))
        return;
    if (!declaration_starts(&trace->unit.types, statement)) {
        tracer_value(tracer, statement);
        return;
    }
    declaration_list variables = declarations_read(&tracer->arena, &trace->unit.types, statement);
    EACH(variable, variables)
        tracer_declare(tracer, &tracer->variables, variable->name, initial_value(tracer, variable));
}

/* The token after the first of the statements. */
static const struct token *statement_end(struct token_range statements) {
    const struct token *token = statements.start;
    size_t open_ifs = 0;
    for (bool goes_on = true; goes_on;) {
        while (token < statements.end && token_is(token, "if for while switch")) {
            open_ifs += token_is(token, "if");
            token = tokens_after(statements,
                                 tokens_find((struct token_range){token, statements.end}, "("))
                        .start;
        }
        if (!token_is(token, "{"))
            token = tokens_find((struct token_range){token, statements.end}, ";");
        token = tokens_after(statements, token).start;
        goes_on = open_ifs && token < statements.end && token_is(token, "else");
        open_ifs -= goes_on;
        token += goes_on;
    }
    return token;
}

static struct token_range take_statement(struct token_range *statements) {
    struct token_range first = tokens_before(*statements, statement_end(*statements));
    statements->start = first.end;
    return first;
}

/* Takes the parentheses after `if`, `for` or `while`, and returns what is inside them. */
static struct token_range take_header(struct token_range *statements) {
    const struct token *opener = tokens_find(*statements, "(");
    *statements = tokens_after(*statements, opener);
    return token_inside(opener);
}

static bool trace_if(struct tracer *tracer, struct token_range *statements) {
    struct token_range condition = take_header(statements), sides[2];
    sides[true] = take_statement(statements);
    bool has_else = !tokens_is_empty(*statements) && token_is(statements->start, "else");
    statements->start += has_else;
    sides[false] =
        has_else ? take_statement(statements) : tokens_before(condition, condition.start);
    variable_list before = tracer->variables, after[2];
    bool leaves[2], was_data_dependent = tracer->is_data_dependent, is_understood = true;
    for (int is_true = 2; is_true--;) {
        tracer->variables = tracer_copy_variables(tracer);
        is_understood = tracer_assume(tracer, condition, is_true);
        tracer->is_data_dependent = was_data_dependent || (!is_understood && !has_else);
        leaves[is_true] = tracer_statements(tracer, sides[is_true]);
        after[is_true] = tracer->variables;
        tracer->variables = before;
    }
    tracer->is_data_dependent = was_data_dependent || (!is_understood && leaves[0] != leaves[1]);
    if (leaves[0] != leaves[1]) {
        tracer->variables = after[leaves[0]];
        for (size_t i = 0; i < before.count; i++)
            tracer->variables.items[i].is_assigned |= before.items[i].is_assigned;
    }
    for (size_t i = 0; i < before.count && leaves[0] == leaves[1]; i++)
        if (after[0].items[i].is_assigned || after[1].items[i].is_assigned)
            tracer_assign(tracer, before.items[i].tokens,
                          range_either(*after[0].items[i].range, *after[1].items[i].range));
    return leaves[0] && leaves[1];
}

#define RISES "+= ++ *= <<="
#define FALLS "-= -- /= >>="

/* The operator that changes the variable at this mention of it, or NULL. */
static const struct token *change_at(const struct token *name) {
    if (!token_is_name(name) || token_is(name - 1, ". ->"))
        return NULL;
    if (token_is(name - 1, "++ --") && !token_is(name + 1, "[ ->"))
        return name - 1;
    bool is_changed = token_is(name + 1, RISES " " FALLS " = %= &= |= ^=");
    return is_changed && (!token_is(name - 1, "*") || token_is(name + 1, "++ --")) ? name + 1
                                                                                   : NULL;
}

/* The amount that a `+=` or `++` adds. */
static struct index_range increment(struct tracer *tracer, const struct token *change,
                                    struct token_range around) {
    if (token_is(change, "++"))
        return range_number(1);
    struct token_range rest = tokens_after(around, change);
    return token_is(change, "+=")
               ? tracer_value(tracer, tokens_before(rest, tokens_find(rest, ", ;")))
               : ANY_VALUE;
}

/* Widens the range of each variable that the tokens change, except `counter`. A variable that rises
 * exactly once in each of the `rounds` keeps an upper bound; any other that rises loses it. */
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
        struct index_range range = *variable->range;
        if (token == outermost && token_is(change, "+= ++")) {
            struct polynomial rise =
                polynomial_multiply(rounds, increment(tracer, change, tokens).high);
            range = range_combine(change->text, range, range_between(polynomial_number(0), rise));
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

/* Bounds the counter by the loop's condition. Returns the number of rounds after the first. */
static struct polynomial bound_counter(struct tracer *tracer, const struct token *counter,
                                       struct token_range condition, struct token_range step) {
    struct token_range name = {counter, counter + 1};
    struct index_range start = *tracer_find(tracer, name)->range;
    struct index_range stride = increment(tracer, change_at(counter), step);
    widen(tracer, name, NULL, (struct polynomial){0});
    tracer_assume(tracer, condition, true);
    struct index_range range = *tracer_find(tracer, name)->range;
    const struct token *sign = tokens_find(condition, "< <= !=");
    struct index_range limit = tracer_value(tracer, tokens_after(condition, sign));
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

static void trace_loop(struct tracer *tracer, struct token_range condition, struct token_range step,
                       struct token_range body) {
    variable_list before = tracer->variables;
    struct polynomial trips = tracer->trips, rounds = {0};
    bool is_data_dependent = tracer->is_data_dependent;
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
    if (rounds.is_known || !counter) { /* a `while` counts as long as the loops around it */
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
    tracer->is_data_dependent = is_data_dependent;
}

static void trace_for(struct tracer *tracer, struct token_range *statements) {
    struct token_range header = take_header(statements), parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        parts[i] = tokens_before(header, tokens_find(header, ";"));
        header = tokens_after(header, parts[i].end);
    }
    size_t known = tracer->variables.count;
    trace_simple(tracer, parts[0]);
    trace_loop(tracer, parts[1], parts[2], take_statement(statements));
    tracer->variables.count = known;
}

static bool trace_first(struct tracer *tracer, struct token_range *statements) {
    const struct token *first = statements->start;
    struct token_range nothing = {first, first};
    if (token_is(first, "if"))
        return trace_if(tracer, statements);
    if (token_is(first, "{")) {
        size_t known = tracer->variables.count;
        *statements = tokens_after(*statements, first);
        bool leaves = tracer_statements(tracer, token_inside(first));
        tracer->variables.count = known;
        return leaves;
    }
    if (token_is(first, "for")) {
        trace_for(tracer, statements);
    } else if (token_is(first, "while switch")) {
        struct token_range condition = take_header(statements);
        trace_loop(tracer, condition, nothing, take_statement(statements));
    } else if (token_is(first, "do")) {
        statements->start++;
        trace_loop(tracer, nothing, nothing, take_statement(statements));
    } else if (token_is(first, "case default __attribute__") || token_is(first + 1, ":")) {
        *statements = tokens_after(*statements, tokens_find(*statements, "( :"));
    } else {
        struct token_range statement = tokens_before(*statements, tokens_find(*statements, ";"));
        *statements = tokens_after(*statements, statement.end);
        if (!token_is(first, "return break continue goto")) {
            trace_simple(tracer, statement);
            return false;
        }
        if (token_is(first, "return")) {
            struct index_range result = tracer_value(tracer, tokens_after(statement, first));
            tracer->returned = polynomial_is(tracer->returned.high, 0) && !tracer->returned.array
                                   ? result
                                   : range_either(tracer->returned, result);
        }
        return true;
    }
    return false;
}

bool tracer_statements(struct tracer *tracer, struct token_range statements) {
    bool leaves = false;
    while (!tokens_is_empty(statements) && tracer_enter(tracer)) {
        leaves = trace_first(tracer, &statements);
        tracer->depth--;
    }
    return leaves;
}
