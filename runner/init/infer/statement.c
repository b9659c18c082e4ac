/* Statements, but for loops. Both sides of a branch are walked, and their facts joined. */
#include "init/infer/walk.h"

struct span walk_array(struct walk *walk, const struct declaration *declaration,
                       enum array_kind kind) {
    struct array *array = trace_array(walk->trace, declaration, kind);
    for (size_t i = 0; i < declaration->dimension_count; i++)
        array->dimensions[i] = walk_value(walk, declaration->dimensions[i]).high;
    struct span pointer = span_exactly(polynomial_number(0));
    pointer.array = array;
    pointer.lanes = (double)array->declaration.type.lanes;
    pointer.is_reference = !declaration->type.pointers && !declaration->dimension_count;
    return pointer;
}

/* A template reaches its `extern __shared__` array through a helper: `T *p = Shared<T>();`. */
static bool is_shared_helper(const struct trace *trace, const struct declaration *variable) {
    struct phrase all = trace->outline.tokens, value = variable->initializer;
    if (!variable->type.pointers || phrase_is_empty(value) || !token_is(value.end - 2, "("))
        return false;
    for (const struct token *token = all.start; token < trace->kernel->head.start; token++)
        if (token_is(token, "extern") && token_is(token + 1, "__shared__"))
            return true;
    return false;
}

static struct span initial_value(struct walk *walk, const struct declaration *variable) {
    struct phrase specifiers = variable->specifiers;
    if (phrase_has(specifiers, "__shared__ __local local") && !variable->type.pointers)
        return walk_array(walk, variable,
                          phrase_has(specifiers, "extern") ? ARRAY_DYNAMIC : ARRAY_SHARED);
    if (phrase_has(specifiers, "__constant__") && phrase_is_empty(variable->initializer) &&
        variable->type.element && !variable->type.pointers)
        return walk_array(walk, variable, ARRAY_SYMBOL);
    struct span span = walk_expression(walk, variable->initializer,
                                       variable->is_reference ? ACCESS_NONE : ACCESS_READ);
    if (!span.array && is_shared_helper(walk->trace, variable))
        return walk_array(walk, variable, ARRAY_DYNAMIC);
    span.is_reference = span.array && variable->is_reference && !variable->type.pointers;
    bool is_real = variable->type.element && !variable->type.pointers && !span.array &&
                   !type_is_integer(&variable->type);
    return is_real || variable->dimension_count ? (struct span){.source = span.source} : span;
}

static void declare_enumerators(struct walk *walk, struct phrase list) {
    phrase_list enumerators = phrase_split(&walk->arena, list, ",");
    struct polynomial value = polynomial_number(0);
    EACH(enumerator, enumerators) {
        if (phrase_has(*enumerator, "="))
            value = walk_value(walk, phrase_after(*enumerator, phrase_find(*enumerator, "="))).high;
        walk_declare(walk, enumerator->start, span_exactly(value));
        value = polynomial_plus(value, 1);
    }
}

static void walk_simple(struct walk *walk, struct phrase statement) {
    struct trace *trace = walk->trace;
    if (phrase_has(statement, "enum") && phrase_has(statement, "{"))
        declare_enumerators(walk, token_inside(phrase_find(statement, "{")));
    if (declaration_add_types(trace->arena, &trace->outline.types, statement))
        return;
    if (!declaration_starts(&trace->outline.types, statement)) {
        walk_value(walk, statement);
        return;
    }
    declaration_list variables = declarations_read(&walk->arena, &trace->outline.types, statement);
    EACH(variable, variables)
        walk_declare(walk, variable->name, initial_value(walk, variable));
}

/* Where the first of the statements ends. */
static const struct token *statement_end(struct phrase statements) {
    const struct token *token = statements.start;
    size_t open_ifs = 0;
    for (bool goes_on = true; goes_on;) {
        while (token < statements.end && token_is(token, "if for while switch")) {
            open_ifs += token_is(token, "if");
            token =
                phrase_after(statements, phrase_find((struct phrase){token, statements.end}, "("))
                    .start;
        }
        if (!token_is(token, "{"))
            token = phrase_find((struct phrase){token, statements.end}, ";");
        token = phrase_after(statements, token).start;
        goes_on = open_ifs && token < statements.end && token_is(token, "else");
        open_ifs -= goes_on;
        token += goes_on;
    }
    return token;
}

static struct phrase take_statement(struct phrase *statements) {
    struct phrase first = phrase_before(*statements, statement_end(*statements));
    statements->start = first.end;
    return first;
}

/* The brackets after `if`, `for` or `while`. */
static struct phrase take_header(struct phrase *statements) {
    const struct token *opener = phrase_find(*statements, "(");
    *statements = phrase_after(*statements, opener);
    return token_inside(opener);
}

static bool walk_if(struct walk *walk, struct phrase *statements) {
    struct phrase condition = take_header(statements), sides[2];
    sides[true] = take_statement(statements);
    bool has_else = !phrase_is_empty(*statements) && token_is(statements->start, "else");
    statements->start += has_else;
    sides[false] =
        has_else ? take_statement(statements) : phrase_before(condition, condition.start);
    fact_list before = walk->facts, after[2];
    bool leaves[2], was_doubtful = walk->is_doubtful, is_understood = true;
    for (int truth = 2; truth--;) {
        walk->facts = walk_copy_facts(walk);
        is_understood = walk_assume(walk, condition, truth);
        walk->is_doubtful = was_doubtful || (!is_understood && !has_else);
        leaves[truth] = walk_statements(walk, sides[truth]);
        after[truth] = walk->facts;
        walk->facts = before;
    }
    walk->is_doubtful = was_doubtful || (!is_understood && leaves[0] != leaves[1]);
    if (leaves[0] != leaves[1]) {
        walk->facts = after[leaves[0]];
        for (size_t i = 0; i < before.count; i++)
            walk->facts.items[i].is_assigned |= before.items[i].is_assigned;
    }
    for (size_t i = 0; i < before.count && leaves[0] == leaves[1]; i++)
        if (after[0].items[i].is_assigned || after[1].items[i].is_assigned)
            walk_assign(walk, before.items[i].phrase,
                        span_either(*after[0].items[i].span, *after[1].items[i].span));
    return leaves[0] && leaves[1];
}

static void walk_for(struct walk *walk, struct phrase *statements) {
    struct phrase header = take_header(statements), parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        parts[i] = phrase_before(header, phrase_find(header, ";"));
        header = phrase_after(header, parts[i].end);
    }
    size_t known = walk->facts.count;
    walk_simple(walk, parts[0]);
    walk_loop(walk, parts[1], parts[2], take_statement(statements));
    walk->facts.count = known;
}

static bool walk_first(struct walk *walk, struct phrase *statements) {
    const struct token *first = statements->start;
    struct phrase nothing = {first, first};
    if (token_is(first, "if"))
        return walk_if(walk, statements);
    if (token_is(first, "{")) {
        size_t known = walk->facts.count;
        *statements = phrase_after(*statements, first);
        bool leaves = walk_statements(walk, token_inside(first));
        walk->facts.count = known;
        return leaves;
    }
    if (token_is(first, "for")) {
        walk_for(walk, statements);
    } else if (token_is(first, "while switch")) {
        struct phrase condition = take_header(statements);
        walk_loop(walk, condition, nothing, take_statement(statements));
    } else if (token_is(first, "do")) {
        statements->start++;
        walk_loop(walk, nothing, nothing, take_statement(statements));
    } else if (token_is(first, "case default __attribute__") || token_is(first + 1, ":")) {
        *statements = phrase_after(*statements, phrase_find(*statements, "( :"));
    } else {
        struct phrase statement = phrase_before(*statements, phrase_find(*statements, ";"));
        *statements = phrase_after(*statements, statement.end);
        if (!token_is(first, "return break continue goto")) {
            walk_simple(walk, statement);
            return false;
        }
        if (token_is(first, "return")) {
            struct span result = walk_value(walk, phrase_after(statement, first));
            walk->returned = polynomial_is(walk->returned.high, 0) && !walk->returned.array
                                 ? result
                                 : span_either(walk->returned, result);
        }
        return true;
    }
    return false;
}

bool walk_statements(struct walk *walk, struct phrase statements) {
    bool leaves = false;
    while (!phrase_is_empty(statements) && walk_enter(walk)) {
        leaves = walk_first(walk, &statements);
        walk->depth--;
    }
    return leaves;
}
