/* Calls: of the built-in functions that tell about indices or touch memory, and of the source's. */
#include <stdlib.h>
#include <string.h>

#include "init/infer/walk.h"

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

bool walk_geometry(struct walk *walk, struct phrase phrase, struct span *span) {
    struct trace *trace = walk->trace;
    enum geometry which = 0;
    while (which < GEOMETRY_COUNT && !token_is(phrase.start, geometry_names[which]))
        which++;
    if (which == GEOMETRY_COUNT || phrase.start + 2 >= phrase.end ||
        !token_is(phrase.start + 2, "x y z 0 1 2"))
        return false;
    char letter = *phrase.start[2].text;
    size_t dimension = (size_t)(letter - (letter >= 'x' ? 'x' : '0'));
    trace->uses_block[dimension] |= which == THREAD_INDEX || which == ITEM_INDEX;
    trace->uses_grid[dimension] |= which == BLOCK_INDEX || which == ITEM_INDEX;
    struct polynomial block = trace->block[dimension], grid = trace->grid[dimension];
    struct polynomial size = which < BLOCK_INDEX  ? block
                             : which < ITEM_INDEX ? grid
                                                  : polynomial_multiply(block, grid);
    if (which == ITEM_INDEX)
        LIST_ADD(trace->arena, trace->clues, (struct clue){CLUE_STEP, dimension, block});
    *span = which % 2 ? span_exactly(size) : span_below(size);
    return true;
}

enum { MAX_ARGUMENTS = 4 };

static struct span multiply_add(struct span a, struct span b, struct span c) {
    return span_combine(&(struct token){.text = "+"},
                        span_combine(&(struct token){.text = "*"}, a, b), c);
}

static struct span least(struct walk *walk, struct span a, struct span b) {
    walk_note_edge(walk, &a, &b);
    walk_note_edge(walk, &b, &a);
    return span_least(a, b);
}

static bool call_arithmetic(struct walk *walk, const struct token *name, const struct span *given,
                            struct span *result) {
    if (token_is(name, "min umin"))
        *result = least(walk, given[0], given[1]);
    else if (token_is(name, "max umax"))
        *result = span_greatest(given[0], given[1]);
    else if (token_is(name, "clamp"))
        *result = least(walk, span_greatest(given[0], given[1]), given[2]);
    else if (token_is(name, "mul24 __mul24 __umul24"))
        *result = multiply_add(given[0], given[1], span_exactly(polynomial_number(0)));
    else if (token_is(name, "mad24"))
        *result = multiply_add(given[0], given[1], given[2]);
    else if (token_is(name,
                      "abs int long unsigned size_t __builtin_assume_aligned __builtin_expect"))
        *result = given[0];
    else
        return false;
    return true;
}

static struct polynomial elements_in(struct polynomial bytes, const struct span *pointer) {
    size_t size = pointer->array ? type_element_size(&pointer->array->declaration.type) : 1;
    return polynomial_divide(bytes, polynomial_number((double)size));
}

/* vload4(i, p) and vstore4(v, i, p). */
static struct span move_vector(struct walk *walk, const char *name, const struct span *given) {
    bool stores = string_starts(name, "vstore");
    double width = strtod(name + strcspn(name, "123456789"), NULL);
    struct span pointer = given[1 + stores];
    pointer.lanes = width ? width : 1;
    return span_access(walk, pointer.array ? span_advance(pointer, given[stores]) : pointer,
                       polynomial_number(pointer.lanes), stores ? ACCESS_WRITE : ACCESS_READ);
}

static bool call_memory(struct walk *walk, const struct token *token, const struct span *given,
                        struct span *result) {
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
        *result = span_access(walk, *given, count, ACCESS_READ | ACCESS_WRITE);
    } else if (string_starts(name, "__ld") ||
               (is_simd && (strstr(name, "_load") || strstr(name, "_broadcast_s")))) {
        *result = span_access(walk, *given, count, ACCESS_READ);
    } else if (token_is(token, "__stcs __stcg __stwb __stwt") ||
               (is_simd && (strstr(name, "_store") || strstr(name, "_stream")))) {
        span_access(walk, *given, count, ACCESS_WRITE);
    } else if (string_starts(name, "vload") || string_starts(name, "vstore")) {
        *result = move_vector(walk, name, given);
    } else if (token_is(token, "memset memcpy memmove")) {
        span_access(walk, given[1], elements_in(given[2].high, &given[1]), ACCESS_READ);
        span_access(walk, given[0], elements_in(given[2].high, given), ACCESS_WRITE);
    } else {
        return token_is(token, "prefetch _mm_prefetch __builtin_prefetch printf assert");
    }
    return true;
}

static struct span call_own(struct walk *walk, const struct function *function,
                            phrase_list arguments) {
    fact_list facts = walk_copy_facts(walk);
    facts.count = facts.count < walk->global_count ? facts.count : walk->global_count;
    for (size_t i = 0; i < arguments.count; i++) {
        struct declaration parameter =
            declaration_read(&walk->trace->outline.types, function->parameters.items[i]);
        struct span span = walk_expression(walk, arguments.items[i],
                                           parameter.is_reference ? ACCESS_NONE : ACCESS_READ);
        span.is_reference = span.array && parameter.is_reference && !parameter.type.pointers;
        if (parameter.name)
            LIST_ADD(&walk->arena, facts, fact_new(walk, parameter.name, span));
    }
    const struct walk caller = *walk;
    walk->facts = facts;
    walk->returned = span_exactly(polynomial_number(0));
    walk_statements(walk, function->body);
    struct span result = walk->returned;
    walk->facts = caller.facts;
    walk->returned = caller.returned;
    walk->is_doubtful = caller.is_doubtful;
    return result;
}

struct span walk_call(struct walk *walk, struct phrase callee, struct phrase inside) {
    struct span result = {0}, given[MAX_ARGUMENTS] = {0};
    const struct token *template = phrase_find(callee, "<"), *name = template - 1;
    phrase_list arguments = phrase_split(&walk->arena, inside, ",");
    if (template == callee.start || walk_geometry(walk, (struct phrase){name, inside.end}, &result))
        return result;
    if (string_ends(name->text, "_cast"))
        return walk_cast(walk, token_inside(template), walk_value(walk, inside));
    EACH(function, walk->trace->outline.functions)
        if (string_equal(function->own_name->text, name->text) && function != walk->trace->kernel &&
            function->parameters.count == arguments.count)
            return call_own(walk, function, arguments);
    LIST(struct span) pointers = {0};
    for (size_t i = 0; i < arguments.count; i++) {
        struct span span = walk_value(walk, arguments.items[i]);
        given[i < MAX_ARGUMENTS ? i : MAX_ARGUMENTS - 1] = span;
        result.source = result.source ? result.source : span.source;
        if (span.array)
            LIST_ADD(&walk->arena, pointers, span);
    }
    if (!call_arithmetic(walk, name, given, &result) && !call_memory(walk, name, given, &result))
        EACH(pointer, pointers)
            span_access(walk, *pointer, (struct polynomial){0},
                        ACCESS_READ | (pointer->array->declaration.is_const ? 0 : ACCESS_WRITE));
    return result;
}
