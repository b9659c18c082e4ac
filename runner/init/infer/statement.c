/* Statements, but for loops. Both sides of a branch are walked, and their variables joined. */
#include "init/infer/tracer.h"

struct value_range tracer_array(struct tracer *tracer, const struct declaration *declaration,
                                enum array_kind kind) {
    struct array *array = trace_array(tracer->trace, declaration, kind);
    for (size_t i = 0; i < declaration->dimension_count; i++)
        array->dimensions[i] = tracer_value(tracer, declaration->dimensions[i]).high;
    struct value_range pointer = range_exactly(polynomial_number(0));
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

static struct value_range initial_value(struct tracer *tracer, const struct declaration *variable) {
    struct token_range specifiers = variable->specifiers;
    if (tokens_has(specifiers, "__shared__ __local local") && !variable->type.pointers)
        return tracer_array(tracer, variable,
                            tokens_has(specifiers, "extern") ? ARRAY_DYNAMIC : ARRAY_SHARED);
    if (tokens_has(specifiers, "__constant__") && tokens_is_empty(variable->initializer) &&
        variable->type.element && !variable->type.pointers)
        return tracer_array(tracer, variable, ARRAY_SYMBOL);
    struct value_range range = tracer_expression(
        tracer, variable->initializer, variable->is_reference ? ACCESS_NONE : ACCESS_READ);
    if (!range.array && is_shared_helper(tracer->trace, variable))
        return tracer_array(tracer, variable, ARRAY_DYNAMIC);
    range.is_reference = range.array && variable->is_reference && !variable->type.pointers;
    bool is_real = variable->type.element && !variable->type.pointers && !range.array &&
                   !type_is_integer(&variable->type);
    return is_real || variable->dimension_count ? (struct value_range){.source = range.source}
                                                : range;
}

static void declare_enumerators(struct tracer *tracer, struct token_range list) {
    token_range_list enumerators = tokens_split(&tracer->arena, list, ",");
    struct polynomial value = polynomial_number(0);
    EACH(enumerator, enumerators) {
        if (tokens_has(*enumerator, "="))
            value =
                tracer_value(tracer, tokens_after(*enumerator, tokens_find(*enumerator, "="))).high;
        tracer_declare(tracer, enumerator->start, range_exactly(value));
        value = polynomial_plus(value, 1);
    }
}

static void tracer_simple(struct tracer *tracer, struct token_range statement) {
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
        tracer_declare(tracer, variable->name, initial_value(tracer, variable));
}

/* Where the first of the statements ends. */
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

/* The brackets after `if`, `for` or `while`. */
static struct token_range take_header(struct token_range *statements) {
    const struct token *opener = tokens_find(*statements, "(");
    *statements = tokens_after(*statements, opener);
    return token_inside(opener);
}

static bool tracer_if(struct tracer *tracer, struct token_range *statements) {
    struct token_range condition = take_header(statements), sides[2];
    sides[true] = take_statement(statements);
    bool has_else = !tokens_is_empty(*statements) && token_is(statements->start, "else");
    statements->start += has_else;
    sides[false] =
        has_else ? take_statement(statements) : tokens_before(condition, condition.start);
    variable_list before = tracer->variables, after[2];
    bool leaves[2], was_doubtful = tracer->is_doubtful, is_understood = true;
    for (int truth = 2; truth--;) {
        tracer->variables = tracer_copy_variables(tracer);
        is_understood = tracer_assume(tracer, condition, truth);
        tracer->is_doubtful = was_doubtful || (!is_understood && !has_else);
        leaves[truth] = tracer_statements(tracer, sides[truth]);
        after[truth] = tracer->variables;
        tracer->variables = before;
    }
    tracer->is_doubtful = was_doubtful || (!is_understood && leaves[0] != leaves[1]);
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

static void tracer_for(struct tracer *tracer, struct token_range *statements) {
    struct token_range header = take_header(statements), parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        parts[i] = tokens_before(header, tokens_find(header, ";"));
        header = tokens_after(header, parts[i].end);
    }
    size_t known = tracer->variables.count;
    tracer_simple(tracer, parts[0]);
    tracer_loop(tracer, parts[1], parts[2], take_statement(statements));
    tracer->variables.count = known;
}

static bool tracer_first(struct tracer *tracer, struct token_range *statements) {
    const struct token *first = statements->start;
    struct token_range nothing = {first, first};
    if (token_is(first, "if"))
        return tracer_if(tracer, statements);
    if (token_is(first, "{")) {
        size_t known = tracer->variables.count;
        *statements = tokens_after(*statements, first);
        bool leaves = tracer_statements(tracer, token_inside(first));
        tracer->variables.count = known;
        return leaves;
    }
    if (token_is(first, "for")) {
        tracer_for(tracer, statements);
    } else if (token_is(first, "while switch")) {
        struct token_range condition = take_header(statements);
        tracer_loop(tracer, condition, nothing, take_statement(statements));
    } else if (token_is(first, "do")) {
        statements->start++;
        tracer_loop(tracer, nothing, nothing, take_statement(statements));
    } else if (token_is(first, "case default __attribute__") || token_is(first + 1, ":")) {
        *statements = tokens_after(*statements, tokens_find(*statements, "( :"));
    } else {
        struct token_range statement = tokens_before(*statements, tokens_find(*statements, ";"));
        *statements = tokens_after(*statements, statement.end);
        if (!token_is(first, "return break continue goto")) {
            tracer_simple(tracer, statement);
            return false;
        }
        if (token_is(first, "return")) {
            struct value_range result = tracer_value(tracer, tokens_after(statement, first));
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
        leaves = tracer_first(tracer, &statements);
        tracer->depth--;
    }
    return leaves;
}
