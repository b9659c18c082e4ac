/* Traces expressions and calls. An expression is split at its operator of lowest precedence, and
 * each part is traced in turn. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "init/infer/tracer.h"

#define ASSIGNMENTS "= += -= *= /= %= <<= >>= &= |= ^="

static struct index_range trace_call(struct tracer *tracer, struct token_range callee,
                                     struct token_range inside);

/* The built-in names for a thread's place in the launch. An index lies below its size. */
static const struct launch_name {
    const char *words;
    bool is_index;
    bool has_block, has_grid; /* the factors of the size */
} launch_names[] = {
    {"threadIdx get_local_id", true, true, false}, {"blockDim get_local_size", false, true, false},
    {"blockIdx get_group_id", true, false, true},  {"gridDim get_num_groups", false, false, true},
    {"get_global_id", true, true, true},           {"get_global_size", false, true, true},
};

/* Traces `threadIdx.x`, `get_global_id(0)` and the like. False for any other tokens. */
static bool trace_launch_name(struct trace *trace, struct token_range tokens,
                              struct index_range *range) {
    const struct launch_name *name = launch_names, *end = name + COUNT_OF(launch_names);
    while (name < end && !token_is(tokens.start, name->words))
        name++;
    if (name == end || tokens.start + 2 >= tokens.end || !token_is(tokens.start + 2, "x y z 0 1 2"))
        return false;
    char letter = *tokens.start[2].text;
    size_t dimension = (size_t)(letter - (letter >= 'x' ? 'x' : '0'));
    trace->uses_block[dimension] |= name->is_index && name->has_block;
    trace->uses_grid[dimension] |= name->is_index && name->has_grid;
    struct polynomial block = name->has_block ? trace->block[dimension] : polynomial_number(1);
    struct polynomial size =
        name->has_grid ? polynomial_multiply(block, trace->grid[dimension]) : block;
    if (name->is_index && name->has_block && name->has_grid)
        LIST_ADD(trace->arena, trace->hints, (struct launch_hint){HINT_STEP, dimension, block});
    *range = name->is_index ? range_below(size) : range_exactly(size);
    return true;
}

static bool is_cast(const struct tracer *tracer, const struct token *token) {
    return token_is(token, "(") && !token_is(token - 1, "sizeof") &&
           declaration_starts(&tracer->trace->unit.types, token_inside(token));
}

/* The last of the operators that stands between two operands, or NULL. */
static const struct token *find_binary(const struct tracer *tracer, struct token_range tokens,
                                       const char *operators) {
    const struct token *found = NULL;
    bool follows_operand = false;
    for (const struct token *token = tokens.start; token < tokens.end; token = token_next(token)) {
        if (follows_operand && !token->closer && token_is(token, operators))
            found = token;
        if (!token_is(token, "++ --"))
            follows_operand = token->closer ? follows_operand || !is_cast(tracer, token)
                                            : char_in_identifier(*token->text) ||
                                                  (strchr(".'\"", *token->text) && token->text[1]);
    }
    return found;
}

/* Whether a name looks like a macro that the user must define: it is in capitals, and is not one of
 * the standard headers' or OpenCL's. */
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

static struct index_range trace_name(struct tracer *tracer, const struct token *name) {
    struct trace *trace = tracer->trace;
    if (isdigit((unsigned char)*name->text)) {
        char *end;
        double number = (double)strtoull(name->text, &end, 0);
        return end[strspn(end, "uUlL")] ? ANY_VALUE : range_number(number);
    }
    if (token_is(name, "warpSize"))
        return range_number(32);
    bool is_known = false;
    EACH(unknown, trace->unknowns)
        is_known |= string_equal(unknown->name, name->text);
    /* Kernel Tuner's kernels take the block's shape as these macros. */
    if (token_is(name, "block_size_x block_size_y block_size_z")) {
        char axis = name->text[strlen("block_size_")];
        trace_unknown(trace, (struct unknown){name->text, UNKNOWN_IS_MACRO,
                                              .value = arena_format(trace->arena, "block_%c", axis),
                                              .is_used = !is_known});
        return range_exactly(trace->block[axis - 'x']);
    }
    if (!is_known && !(token_is_name(name) && looks_undefined(name->text)))
        return ANY_VALUE;
    return range_exactly(
        trace_unknown(trace, (struct unknown){name->text, UNKNOWN_IS_MACRO, .is_used = true}));
}

/* The value of `*pointer`: a row of a multidimensional array, or else an element. */
static struct index_range dereference(struct tracer *tracer, struct index_range pointer,
                                      enum access access) {
    if (!pointer.array)
        return (struct index_range){.source = pointer.source};
    if (pointer.depth + 1 < pointer.array->declaration.dimension_count) {
        pointer.depth++;
        return pointer;
    }
    pointer.is_reference = false;
    return access ? range_access(tracer, pointer, polynomial_number(pointer.lanes), access)
                  : pointer;
}

static struct index_range trace_subscript(struct tracer *tracer, struct token_range base,
                                          struct token_range subscript, enum access access) {
    struct index_range pointer = tracer_value(tracer, base),
                       index = tracer_value(tracer, subscript);
    if (pointer.array && pointer.array->kind == ARRAY_SHARED)
        tracer_add_hint(tracer, HINT_SHARED, &index, pointer.array->dimensions[pointer.depth]);
    return dereference(tracer, pointer.array ? range_advance(pointer, index) : pointer, access);
}

static struct index_range assign(struct tracer *tracer, struct token_range target,
                                 const struct token *sign, struct index_range value) {
    target = tokens_unwrapped(target);
    bool is_plain = token_is(sign, "=");
    const struct variable *variable =
        target.start + 1 == target.end ? tracer_find(tracer, target) : NULL;
    if (!variable || variable->range->is_reference) {
        tracer_expression(tracer, target, is_plain ? ACCESS_WRITE : ACCESS_READ | ACCESS_WRITE);
        return value;
    }
    value = is_plain ? value : range_combine(sign->text, *variable->range, value);
    tracer_assign(tracer, target, value);
    return value;
}

static struct index_range trace_postfix(struct tracer *tracer, struct token_range tokens,
                                        enum access access) {
    const struct token *last = tokens.start;
    while (token_next(last) < tokens.end)
        last = token_next(last);
    struct token_range base = tokens_before(tokens, last);
    struct index_range range;
    if (last == tokens.start)
        return last->closer ? (tracer_value(tracer, token_inside(last)), ANY_VALUE)
                            : trace_name(tracer, last);
    if (token_is(last, "["))
        return trace_subscript(tracer, base, token_inside(last), access);
    if (token_is(last, "( {"))
        return trace_call(tracer, base, token_inside(last));
    if (token_is(last, "++ --")) {
        range = tracer_value(tracer, base);
        assign(tracer, base, last, range_number(1));
        return range;
    }
    if (trace_launch_name(tracer->trace, tokens, &range))
        return range;
    base.end--;
    if (token_is(last - 1, "->"))
        return dereference(tracer, tracer_value(tracer, base), access | ACCESS_PART);
    struct token_range name = {last, tokens.end};
    if (token_is(last - 1, "::"))
        return tracer_find(tracer, name) ? tracer_value(tracer, name) : ANY_VALUE;
    range = tracer_expression(tracer, base, access ? access | ACCESS_PART : access);
    return access ? (struct index_range){.source = range.source} : range;
}

static struct index_range trace_cast(struct tracer *tracer, struct token_range type_tokens,
                                     struct index_range range) {
    struct type type = declaration_read(&tracer->trace->unit.types, type_tokens).type;
    if (range.array && type.pointers && type.element) {
        range.lanes = (double)(type.lanes * type_element_size(&type)) /
                      (double)type_element_size(&range.array->declaration.type);
        range.depth =
            range.array->declaration.dimension_count - !!range.array->declaration.dimension_count;
    } else if (range.array && !tokens_has(type_tokens, "void")) {
        range.high.is_known = false;
    }
    return range;
}

static struct index_range trace_prefix(struct tracer *tracer, struct token_range tokens,
                                       enum access access) {
    const struct token *first = tokens.start;
    struct token_range rest = tokens_after(tokens, first);
    if (token_is(first, "*"))
        return dereference(tracer, tracer_value(tracer, rest), access);
    if (token_is(first, "&"))
        return tracer_expression(tracer, rest, ACCESS_NONE);
    if (token_is(first, "++ --"))
        return assign(tracer, rest, first, range_number(1));
    if (token_is(first, "sizeof")) {
        struct declaration type =
            declaration_read(&tracer->trace->unit.types, tokens_unwrapped(rest));
        double size = (double)(type.type.lanes * type_element_size(&type.type));
        return type.type.element ? range_number(size) : ANY_VALUE;
    }
    if (is_cast(tracer, first) && !tokens_is_empty(rest))
        return trace_cast(tracer, token_inside(first), tracer_value(tracer, rest));
    if (!token_is(first, "+ - ~ !"))
        return trace_postfix(tracer, tokens, access);
    struct index_range range = tracer_value(tracer, rest);
    if (range.array || token_is(first, "!"))
        return (struct index_range){.source = range.source};
    struct index_range start = range_number(token_is(first, "~") ? -1 : 0);
    return token_is(first, "+") ? range : range_combine("-", start, range);
}

static struct index_range trace_choice(struct tracer *tracer, struct token_range tokens,
                                       const struct token *mark) {
    struct token_range rest = tokens_after(tokens, mark);
    const struct token *colon = rest.start;
    for (int open = 1; colon < rest.end; colon = token_next(colon))
        if (!(open += token_is(colon, "?") - token_is(colon, ":")))
            break;
    struct index_range sides[2];
    variable_list before = tracer->variables;
    for (int is_true = 0; is_true < 2; is_true++) {
        tracer->variables = tracer_copy_variables(tracer);
        tracer_assume(tracer, tokens_before(tokens, mark), is_true);
        sides[is_true] =
            tracer_value(tracer, is_true ? tokens_before(rest, colon) : tokens_after(rest, colon));
        tracer->variables = before;
    }
    return range_either(sides[0], sides[1]);
}

static struct index_range trace_binary(struct tracer *tracer, struct token_range tokens,
                                       const struct token *sign) {
    struct index_range sides[] = {tracer_value(tracer, tokens_before(tokens, sign)),
                                  tracer_value(tracer, tokens_after(tokens, sign))};
    for (size_t i = 0; i < 2 && token_is(sign, "+"); i++) {
        tracer_add_hint(tracer, HINT_PITCH, &sides[i], sides[!i].pitch);
        tracer_add_hint(tracer, HINT_STRIDE, &sides[i], sides[!i].multiple);
    }
    struct index_range result =
        token_is(sign, ",") ? sides[1] : range_combine(sign->text, sides[0], sides[1]);
    for (size_t i = 0; i < 2 && token_is(sign, "*"); i++)
        if (range_is_exact(&sides[i]))
            result.pitch = tracer_note_factor(tracer, &sides[!i], sides[i].low);
    return result;
}

static struct index_range evaluate(struct tracer *tracer, struct token_range tokens,
                                   enum access access) {
    static const char *const levels[] = {
        "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"};
    const struct variable *variable = tracer_find(tracer, tokens);
    if (variable && (tokens.start + 1 == tokens.end || access == ACCESS_READ))
        return variable->range->is_reference ? dereference(tracer, *variable->range, access)
                                             : *variable->range;
    const struct token *sign = find_binary(tracer, tokens, ",");
    if (sign)
        return trace_binary(tracer, tokens, sign);
    sign = tokens_find(tokens, "? " ASSIGNMENTS);
    if (sign < tokens.end)
        return token_is(sign, "?") ? trace_choice(tracer, tokens, sign)
                                   : assign(tracer, tokens_before(tokens, sign), sign,
                                            tracer_value(tracer, tokens_after(tokens, sign)));
    if (find_binary(tracer, tokens, "&& ||")) {
        tracer_assume(tracer, tokens, tokens_has(tokens, "||"));
        return ANY_VALUE;
    }
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if ((sign = find_binary(tracer, tokens, levels[i])))
            return trace_binary(tracer, tokens, sign);
    return trace_prefix(tracer, tokens, access);
}

struct index_range tracer_expression(struct tracer *tracer, struct token_range tokens,
                                     enum access access) {
    tokens = tokens_unwrapped(tokens);
    if (tokens_is_empty(tokens) || !tracer_enter(tracer))
        return ANY_VALUE;
    tracer->steps += (unsigned)((tokens.end - tokens.start) / 32); /* the cost of scanning it */
    struct index_range range = evaluate(tracer, tokens, access);
    tracer->depth--;
    return range;
}

struct index_range tracer_value(struct tracer *tracer, struct token_range tokens) {
    return tracer_expression(tracer, tokens, ACCESS_READ);
}

enum { MAX_ARGUMENTS = 4 };

static struct index_range clamp_above(struct tracer *tracer, struct index_range a,
                                      struct index_range b) {
    tracer_note_edge(tracer, &a, &b);
    tracer_note_edge(tracer, &b, &a);
    return range_min(a, b);
}

static bool call_arithmetic(struct tracer *tracer, const struct token *name,
                            const struct index_range *given, struct index_range *result) {
    if (token_is(name, "min umin"))
        *result = clamp_above(tracer, given[0], given[1]);
    else if (token_is(name, "max umax"))
        *result = range_max(given[0], given[1]);
    else if (token_is(name, "clamp"))
        *result = clamp_above(tracer, range_max(given[0], given[1]), given[2]);
    else if (token_is(name, "mul24 __mul24 __umul24"))
        *result = range_combine("+", range_combine("*", given[0], given[1]), range_number(0));
    else if (token_is(name, "mad24"))
        *result = range_combine("+", range_combine("*", given[0], given[1]), given[2]);
    else if (token_is(name,
                      "abs int long unsigned size_t __builtin_assume_aligned __builtin_expect"))
        *result = given[0];
    else
        return false;
    return true;
}

static struct polynomial elements_in(struct polynomial bytes, const struct index_range *pointer) {
    size_t size = pointer->array ? type_element_size(&pointer->array->declaration.type) : 1;
    return polynomial_divide(bytes, polynomial_number((double)size));
}

/* Traces vload4(i, p), vstore4(v, i, p) and their other widths. */
static struct index_range move_vector(struct tracer *tracer, const char *name,
                                      const struct index_range *given) {
    bool stores = string_starts(name, "vstore");
    double width = strtod(name + strcspn(name, "123456789"), NULL);
    struct index_range pointer = given[1 + stores];
    pointer.lanes = width ? width : 1;
    return range_access(tracer, pointer.array ? range_advance(pointer, given[stores]) : pointer,
                        polynomial_number(pointer.lanes), stores ? ACCESS_WRITE : ACCESS_READ);
}

static bool call_memory(struct tracer *tracer, const struct token *token,
                        const struct index_range *given, struct index_range *result) {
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

/* Traces the functions that make a cooperative group. A group is taken to have one dimension. */
static bool make_group(struct tracer *tracer, const struct token *name, struct index_range *group) {
    struct trace *trace = tracer->trace;
    if (token_is(name, "tiled_partition")) {
        struct token_range size = token_inside(name + 1);
        if (token_is(name + 1, "("))
            size = tokens_after(size, tokens_find(size, ","));
        *group = tracer_value(tracer, tokens_before(size, tokens_find(size, ",")));
        LIST_ADD(trace->arena, trace->hints, (struct launch_hint){HINT_GROUP, 0, group->high});
    } else if (token_is(name, "this_thread_block")) {
        *group = range_exactly(trace->block[0]);
    } else if (token_is(name, "this_grid")) {
        *group = range_exactly(polynomial_multiply(trace->block[0], trace->grid[0]));
    } else {
        return false;
    }
    trace->uses_block[0] = group->is_group = true;
    return true;
}

static struct index_range call_group(struct trace *trace, const struct token *name,
                                     struct polynomial size) {
    if (token_is(name, "meta_group_rank meta_group_size"))
        size = polynomial_divide(trace->block[0], size);
    if (token_is(name, "size num_threads meta_group_size"))
        return range_exactly(size);
    if (!token_is(name, "thread_rank meta_group_rank"))
        return ANY_VALUE;
    trace->uses_grid[0] |= polynomial_uses(size, UNKNOWN_GRID, 1);
    return range_below(size);
}

/* Declares a function's template parameters. A number that the call does not give is not known. */
static void bind_template(struct tracer *tracer, variable_list *scope,
                          const struct function *function, struct token_range given) {
    type_list *types = &tracer->trace->unit.types;
    token_range_list parameters = tokens_split(&tracer->arena, function->template_parameters, ",");
    EACH(parameter, parameters) {
        const struct token *equals = tokens_find(*parameter, "="), *name = equals - 1;
        struct token_range value = tokens_is_empty(given)
                                       ? tokens_after(*parameter, equals)
                                       : tokens_before(given, tokens_find(given, ","));
        given = tokens_after(given, tokens_find(given, ","));
        if (!token_is(parameter->start, "typename class")) {
            tracer_declare(tracer, scope, name, tracer_value(tracer, value));
            continue;
        }
        value = tokens_is_empty(value) ? (struct token_range){name, equals} : value;
        struct type type = declaration_read(types, value).type;
        LIST_ADD(tracer->trace->arena, *types, (struct named_type){name->text, type});
    }
}

static struct index_range call_own(struct tracer *tracer, const struct function *function,
                                   struct token_range template_arguments,
                                   token_range_list arguments) {
    const struct tracer caller = *tracer;
    variable_list inner = tracer_copy_variables(tracer);
    inner.count = inner.count < tracer->global_count ? inner.count : tracer->global_count;
    for (size_t i = 0; i < arguments.count; i++) {
        struct declaration parameter =
            declaration_read(&tracer->trace->unit.types, function->parameters.items[i]);
        struct index_range range = tracer_expression(
            tracer, arguments.items[i], parameter.is_reference ? ACCESS_NONE : ACCESS_READ);
        range.is_reference = range.array && parameter.is_reference && !parameter.type.pointers;
        if (parameter.name)
            tracer_declare(tracer, &inner, parameter.name, range);
    }
    size_t type_count = tracer->trace->unit.types.count;
    bind_template(tracer, &inner, function, template_arguments);
    variable_list outer = tracer->variables;
    tracer->variables = inner;
    tracer->returned = range_number(0);
    tracer_statements(tracer, function->body);
    struct index_range result = tracer->returned;
    tracer->variables = outer;
    tracer->trace->unit.types.count = type_count;
    tracer->returned = caller.returned;
    tracer->is_data_dependent = caller.is_data_dependent;
    return result;
}

static struct index_range trace_call(struct tracer *tracer, struct token_range callee,
                                     struct token_range inside) {
    struct index_range result = {0}, given[MAX_ARGUMENTS] = {0};
    const struct token *template = tokens_find(callee, "<"), *name = template - 1;
    token_range_list arguments = tokens_split(&tracer->arena, inside, ",");
    if (template == callee.start ||
        trace_launch_name(tracer->trace, (struct token_range){name, inside.end}, &result) ||
        make_group(tracer, name, &result))
        return result;
    struct index_range object = name > callee.start && token_is(name - 1, ".")
                                    ? tracer_value(tracer, tokens_before(callee, name - 1))
                                    : ANY_VALUE;
    if (object.is_group)
        return call_group(tracer->trace, name, object.high);
    if (string_ends(name->text, "_cast"))
        return trace_cast(tracer, token_inside(template), tracer_value(tracer, inside));
    EACH(function, tracer->trace->unit.functions)
        if (string_equal(function->own_name->text, name->text) &&
            function != tracer->trace->kernel && !function->is_old_style &&
            function->parameters.count == arguments.count)
            return call_own(tracer, function,
                            token_inside(template <callee.end ? template : name), arguments);
    LIST(struct index_range) pointers = {0};
    for (size_t i = 0; i < arguments.count; i++) {
        struct index_range range = tracer_value(tracer, arguments.items[i]);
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
