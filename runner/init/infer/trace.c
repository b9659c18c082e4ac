#include "init/infer/trace.h"

#include "init/infer/walk.h"

struct polynomial trace_unknown(struct trace *trace, struct unknown unknown) {
    size_t i = 0;
    while (i < trace->unknowns.count && !string_equal(trace->unknowns.items[i].name, unknown.name))
        i++;
    if (i == trace->unknowns.count)
        LIST_ADD(trace->arena, trace->unknowns, unknown);
    trace->unknowns.items[i].is_used |= unknown.is_used;
    return polynomial_unknown(UNKNOWN_OWN + i);
}

struct array *trace_array(struct trace *trace, const struct declaration *declaration,
                          enum array_kind kind) {
    EACH(array, trace->arrays)
        if ((*array)->declaration.name == declaration->name)
            return *array;
    struct array *array = arena_new(trace->arena, 1, sizeof *array);
    *array = (struct array){*declaration, kind, .use.extent = polynomial_number(0)};
    if (!declaration->type.element) /* void, or what is not understood: it counts in bytes */
        array->declaration.type = (struct type){"uint8", .lanes = 1, .pointers = 1};
    LIST_ADD(trace->arena, trace->arrays, array);
    return array;
}

static void declare_parameter(struct walk *walk, const struct declaration *parameter) {
    struct span span = {0};
    if (declaration_is_array(parameter))
        span = walk_array(walk, parameter,
                          phrase_has(parameter->specifiers, "__local local") ? ARRAY_LOCAL
                                                                             : ARRAY_BUFFER);
    else if (type_is_integer(&parameter->type))
        span = span_exactly(
            trace_unknown(walk->trace, (struct unknown){.name = parameter->name->text}));
    walk_declare(walk, parameter->name, span);
}

static void declare_globals(struct walk *walk) {
    EACH(variable, walk->trace->outline.variables)
        if (variable->start < walk->trace->kernel->head.start)
            walk_statements(walk, *variable);
    walk->global_count = walk->facts.count;
}

struct polynomial trace_constant(struct trace *trace, struct phrase phrase) {
    struct walk walk = {trace, .trips = polynomial_number(1)};
    declare_globals(&walk);
    struct polynomial value = walk_value(&walk, phrase).high;
    arena_release(&walk.arena);
    return value;
}

/* Marks the scalars that the body names. */
static void mark_used(struct trace *trace) {
    for (const struct token *token = trace->kernel->body.start; token < trace->kernel->body.end;
         token++)
        EACH(unknown, trace->unknowns)
            unknown->is_used |= string_equal(unknown->name, token->text);
}

void trace_follow(struct trace *trace) {
    struct walk walk = {trace, .trips = polynomial_number(1)};
    trace->clues.count = trace->trips.count = 0;
    EACH(array, trace->arrays)
        (*array)->use = (struct array_use){.extent = polynomial_number(0)};
    mark_used(trace);
    declare_globals(&walk);
    EACH(parameter, trace->parameters)
        declare_parameter(&walk, parameter);
    walk_statements(&walk, trace->kernel->body);
    arena_release(&walk.arena);
}
