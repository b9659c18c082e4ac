/* Calls: of the built-in functions that tell about indices or touch memory, and of the source's. */
#include <stdlib.h>
#include <string.h>

#include "init/infer/tracer.h"

/* In pairs of an index and the size that it stays below. */
enum geometry {
    THREAD_INDEX,
    BLOCK_SIZE,
    BLOCK_INDEX,
    GRID_SIZE,
    ITEM_INDEX,
    ITEM_COUNT,
    GEOMETRY_COUNT
};

static const char *const geometry_names[] = {
    "threadIdx get_local_id", "blockDim get_local_size", "blockIdx get_group_id",
    "gridDim get_num_groups", "get_global_id",           "get_global_size",
};

bool tracer_geometry(struct tracer *tracer, struct token_range tokens, struct value_range *range) {
    struct trace *trace = tracer->trace;
    enum geometry which = 0;
    while (which < GEOMETRY_COUNT && !token_is(tokens.start, geometry_names[which]))
        which++;
    if (which == GEOMETRY_COUNT || tokens.start + 2 >= tokens.end ||
        !token_is(tokens.start + 2, "x y z 0 1 2"))
        return false;
    char letter = *tokens.start[2].text;
    size_t dimension = (size_t)(letter - (letter >= 'x' ? 'x' : '0'));
    trace->uses_block[dimension] |= which == THREAD_INDEX || which == ITEM_INDEX;
    trace->uses_grid[dimension] |= which == BLOCK_INDEX || which == ITEM_INDEX;
    struct polynomial block = trace->block[dimension], grid = trace->grid[dimension];
    struct polynomial size = which < BLOCK_INDEX  ? block
                             : which < ITEM_INDEX ? grid
                                                  : polynomial_multiply(block, grid);
    if (which == ITEM_INDEX)
        LIST_ADD(trace->arena, trace->hints, (struct launch_hint){HINT_STEP, dimension, block});
    *range = which % 2 ? range_exactly(size) : range_below(size);
    return true;
}

enum { MAX_ARGUMENTS = 4 };

static struct value_range multiply_add(struct value_range a, struct value_range b,
                                       struct value_range c) {
    return range_combine(&(struct token){.text = "+"},
                         range_combine(&(struct token){.text = "*"}, a, b), c);
}

static struct value_range least(struct tracer *tracer, struct value_range a, struct value_range b) {
    tracer_note_edge(tracer, &a, &b);
    tracer_note_edge(tracer, &b, &a);
    return range_least(a, b);
}

static bool call_arithmetic(struct tracer *tracer, const struct token *name,
                            const struct value_range *given, struct value_range *result) {
    if (token_is(name, "min umin"))
        *result = least(tracer, given[0], given[1]);
    else if (token_is(name, "max umax"))
        *result = range_greatest(given[0], given[1]);
    else if (token_is(name, "clamp"))
        *result = least(tracer, range_greatest(given[0], given[1]), given[2]);
    else if (token_is(name, "mul24 __mul24 __umul24"))
        *result = multiply_add(given[0], given[1], range_exactly(polynomial_number(0)));
    else if (token_is(name, "mad24"))
        *result = multiply_add(given[0], given[1], given[2]);
    else if (token_is(name,
                      "abs int long unsigned size_t __builtin_assume_aligned __builtin_expect"))
        *result = given[0];
    else
        return false;
    return true;
}

static struct polynomial elements_in(struct polynomial bytes, const struct value_range *pointer) {
    size_t size = pointer->array ? type_element_size(&pointer->array->declaration.type) : 1;
    return polynomial_divide(bytes, polynomial_number((double)size));
}

/* vload4(i, p) and vstore4(v, i, p). */
static struct value_range move_vector(struct tracer *tracer, const char *name,
                                      const struct value_range *given) {
    bool stores = string_starts(name, "vstore");
    double width = strtod(name + strcspn(name, "123456789"), NULL);
    struct value_range pointer = given[1 + stores];
    pointer.lanes = width ? width : 1;
    return range_access(tracer, pointer.array ? range_advance(pointer, given[stores]) : pointer,
                        polynomial_number(pointer.lanes), stores ? ACCESS_WRITE : ACCESS_READ);
}

static bool call_memory(struct tracer *tracer, const struct token *token,
                        const struct value_range *given, struct value_range *result) {
    const char *name = token->text;
    struct polynomial count = polynomial_number(given->lanes);
    bool is_simd = string_starts(name, "_mm") && !strstr(name, "mask");
    if (is_simd && !string_ends(name, "_ss") && !string_ends(name, "_sd") && !strstr(name, "1_"))
        count = elements_in(polynomial_number(name[3] == '5'   ? 64
                                              : name[3] == '2' ? 32
                                                               : 16),
                            given);
    if (string_starts(name, "atom") && given->array) {
        given->array->use.is_atomic |= !strcasestr(name, "min");
        *result = range_access(tracer, *given, count, ACCESS_READ | ACCESS_WRITE);
    } else if (string_starts(name, "__ld") ||
               (is_simd && (strstr(name, "_load") || strstr(name, "_broadcast_s")))) {
        *result = range_access(tracer, *given, count, ACCESS_READ);
    } else if (token_is(token, "__stcs __stcg __stwb __stwt") ||
               (is_simd && (strstr(name, "_store") || strstr(name, "_stream")))) {
        range_access(tracer, *given, count, ACCESS_WRITE);
    } else if (string_starts(name, "vload") || string_starts(name, "vstore")) {
        *result = move_vector(tracer, name, given);
    } else if (token_is(token, "memset memcpy memmove")) {
        range_access(tracer, given[1], elements_in(given[2].high, &given[1]), ACCESS_READ);
        range_access(tracer, given[0], elements_in(given[2].high, given), ACCESS_WRITE);
    } else {
        return token_is(token, "prefetch _mm_prefetch __builtin_prefetch printf assert");
    }
    return true;
}

static struct value_range call_own(struct tracer *tracer, const struct function *function,
                                   token_range_list arguments) {
    variable_list variables = tracer_copy_variables(tracer);
    variables.count =
        variables.count < tracer->global_count ? variables.count : tracer->global_count;
    for (size_t i = 0; i < arguments.count; i++) {
        struct declaration parameter =
            declaration_read(&tracer->trace->unit.types, function->parameters.items[i]);
        struct value_range range = tracer_expression(
            tracer, arguments.items[i], parameter.is_reference ? ACCESS_NONE : ACCESS_READ);
        range.is_reference = range.array && parameter.is_reference && !parameter.type.pointers;
        if (parameter.name)
            LIST_ADD(&tracer->arena, variables, variable_new(tracer, parameter.name, range));
    }
    const struct tracer caller = *tracer;
    tracer->variables = variables;
    tracer->returned = range_exactly(polynomial_number(0));
    tracer_statements(tracer, function->body);
    struct value_range result = tracer->returned;
    tracer->variables = caller.variables;
    tracer->returned = caller.returned;
    tracer->is_doubtful = caller.is_doubtful;
    return result;
}

struct value_range tracer_call(struct tracer *tracer, struct token_range callee,
                               struct token_range inside) {
    struct value_range result = {0}, given[MAX_ARGUMENTS] = {0};
    const struct token *template = tokens_find(callee, "<"), *name = template - 1;
    token_range_list arguments = tokens_split(&tracer->arena, inside, ",");
    if (template == callee.start ||
        tracer_geometry(tracer, (struct token_range){name, inside.end}, &result))
        return result;
    if (string_ends(name->text, "_cast"))
        return tracer_cast(tracer, token_inside(template), tracer_value(tracer, inside));
    EACH(function, tracer->trace->unit.functions)
        if (string_equal(function->own_name->text, name->text) &&
            function != tracer->trace->kernel && !function->is_old_style &&
            function->parameters.count == arguments.count)
            return call_own(tracer, function, arguments);
    LIST(struct value_range) pointers = {0};
    for (size_t i = 0; i < arguments.count; i++) {
        struct value_range range = tracer_value(tracer, arguments.items[i]);
        given[i < MAX_ARGUMENTS ? i : MAX_ARGUMENTS - 1] = range;
        result.source = result.source ? result.source : range.source;
        if (range.array)
            LIST_ADD(&tracer->arena, pointers, range);
    }
    if (!call_arithmetic(tracer, name, given, &result) &&
        !call_memory(tracer, name, given, &result))
        EACH(pointer, pointers)
            range_access(tracer, *pointer, (struct polynomial){0},
                         ACCESS_READ | (pointer->array->declaration.is_const ? 0 : ACCESS_WRITE));
    return result;
}
