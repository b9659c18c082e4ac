#include "init/infer/trace.h"

#include "init/infer/tracer.h"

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
    if (!declaration->type.element) /* void or an unknown type is counted in bytes */
        array->declaration.type = (struct type){"uint8", .lanes = 1, .pointers = 1};
    LIST_ADD(trace->arena, trace->arrays, array);
    return array;
}

static void declare_parameter(struct tracer *tracer, const struct declaration *parameter) {
    struct index_range range = {0};
    if (declaration_is_array(parameter))
        range = tracer_array(tracer, parameter,
                             tokens_has(parameter->specifiers, "__local local") ? ARRAY_LOCAL
                                                                                : ARRAY_BUFFER);
    else if (type_is_integer(&parameter->type))
        range = range_exactly(
            trace_unknown(tracer->trace, (struct unknown){.name = parameter->name->text}));
    tracer_declare(tracer, &tracer->variables, parameter->name, range);
    if (parameter->path.start)
        tracer->variables.items[tracer->variables.count - 1].tokens = parameter->path;
}

static void declare_globals(struct tracer *tracer) {
    EACH(variable, tracer->trace->unit.variables)
        if (variable->start < tracer->trace->kernel->head.start)
            tracer_statements(tracer, *variable);
    tracer->global_count = tracer->variables.count;
}

struct polynomial trace_constant(struct trace *trace, struct token_range tokens) {
    struct tracer tracer = {trace, .trips = polynomial_number(1)};
    declare_globals(&tracer);
    struct polynomial value = tracer_value(&tracer, tokens).high;
    arena_release(&tracer.arena);
    return value;
}

/* Marks the unknowns that the kernel's body names. */
static void mark_used(struct trace *trace) {
    for (const struct token *token = trace->kernel->body.start; token < trace->kernel->body.end;
         token++)
        EACH(unknown, trace->unknowns)
            unknown->is_used |= string_equal(unknown->name, token->text);
}

/* The trace does not follow a struct that is copied or passed on, so its arrays may be used
 * anywhere. */
static void mark_escaped(struct tracer *tracer, const struct declaration *member) {
    struct token_range body = tracer->trace->kernel->body, path = member->path;
    for (const struct token *token = body.start; token < body.end; token++) {
        const struct token *in_body = token, *in_path = path.start;
        for (; in_path < path.end && string_equal(in_body->text, in_path->text); in_path++)
            in_body++;
        if (in_path < path.end && token_is(in_path, ".") && !token_is(token - 1, ". ->"))
            range_access(tracer, *tracer_find(tracer, path)->range, (struct polynomial){0},
                         ACCESS_READ | (member->is_const ? 0 : ACCESS_WRITE));
    }
}

void trace_follow(struct trace *trace) {
    struct tracer tracer = {trace, .trips = polynomial_number(1)};
    trace->hints.count = trace->trips.count = 0;
    EACH(array, trace->arrays)
        (*array)->use = (struct array_use){.extent = polynomial_number(0)};
    mark_used(trace);
    declare_globals(&tracer);
    EACH(parameter, trace->parameters)
        declare_parameter(&tracer, parameter);
    EACH(parameter, trace->parameters)
        if (parameter->path.start && declaration_is_array(parameter))
            mark_escaped(&tracer, parameter);
    tracer_statements(&tracer, trace->kernel->body);
    arena_release(&tracer.arena);
}
