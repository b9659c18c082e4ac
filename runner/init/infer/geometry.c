/* Infers the launch: first the block, from a trace in which it is unknown, and then the grid. */
#include "init/infer/inference.h"

enum { MAX_BLOCK = 1024 };

static token_range_list attribute_arguments(const struct trace *trace, const char *name) {
    struct token_range head = trace->kernel->head;
    for (const struct token *token = head.start; token < head.end; token++)
        if (token_is(token, name) && token_is(token + 1, "("))
            return tokens_split(trace->arena, token_inside(token + 1), ",");
    return (token_range_list){0};
}

/* Takes the first hint. Among guards and groups it takes the widest, since the others are parts of
 * it. */
static struct polynomial find_hint(const struct trace *trace, enum hint_kind kind,
                                   size_t dimension) {
    struct polynomial found = {0};
    EACH(hint, trace->hints) {
        if (hint->kind != kind || hint->dimension != dimension)
            continue;
        if (!found.is_known ||
            ((kind == HINT_GUARD || kind == HINT_GROUP) && polynomial_exceeds(hint->size, found)))
            found = hint->size;
    }
    return found;
}

static struct polynomial block_hint(const struct trace *trace, enum hint_kind kind,
                                    size_t dimension) {
    struct polynomial size = find_hint(trace, kind, dimension);
    size.is_known &=
        size.count == 1 && size.terms[0].factor >= 1 && size.terms[0].factor <= MAX_BLOCK;
    return size;
}

static struct polynomial named_block(const struct trace *trace) {
    static const char *const names[] = {"blockSize",     "BLOCK_SIZE",  "BLOCKSIZE",
                                        "BLOCK_THREADS", "NUM_THREADS", "THREADS_PER_BLOCK",
                                        "WG_SIZE",       "LOCAL_SIZE"};
    for (size_t i = 0; i < trace->unknowns.count; i++) {
        const struct unknown *unknown = &trace->unknowns.items[i];
        if (unknown->kind != UNKNOWN_IS_SCALAR && unknown->is_used &&
            strings_find(STRINGS(names), unknown->name) >= 0)
            return polynomial_unknown(UNKNOWN_OWN + i);
    }
    return (struct polynomial){0};
}

static void settle_block(struct inference *inference) {
    struct trace *trace = &inference->trace;
    token_range_list sizes = attribute_arguments(trace, "reqd_work_group_size");
    bool has_grid = trace->uses_grid[0] || trace->uses_grid[1] || trace->uses_grid[2];
    struct polynomial block[3],
        named = inference->dimensions == 1 ? named_block(trace) : (struct polynomial){0};
    for (size_t i = 0; i < 3; i++) {
        struct polynomial stride = block_hint(trace, HINT_STRIDE, i),
                          shared = block_hint(trace, HINT_SHARED, i);
        block[i] = trace->block[i];
        if (i < sizes.count && trace_constant(trace, sizes.items[i]).is_known) {
            block[i] = trace_constant(trace, sizes.items[i]);
            inference->block_cause = "the kernel requires this shape";
        } else if (!trace->uses_block[i]) {
            block[i] = polynomial_number(1);
        } else if (shared.is_known && !(stride.is_known && polynomial_exceeds(shared, stride))) {
            block[i] = shared;
            inference->block_cause = "a guess, from the size of a shared array";
        } else if (named.is_known) {
            block[i] = named;
            inference->block_cause = "a guess, from the name";
        } else if (stride.is_known) {
            block[i] = stride;
            inference->block_cause = "a guess, from how the kernel indexes its tiles";
        } else if (!has_grid) {
            block[i] = polynomial_number(inference->dimensions == 1   ? 256
                                         : inference->dimensions == 2 ? 16
                                                                      : 8);
            inference->block_cause = "a guess; the kernel is written for a single block";
        }
    }
    for (size_t i = 0; i < 3; i++)
        trace->block[i] = block[i];
}

/* Names the size of a launch that has no hint. An unused scalar parameter is probably that size. */
static struct polynomial spare_size(struct trace *trace, unsigned dimensions) {
    EACH(unknown, trace->unknowns)
        if (unknown->kind == UNKNOWN_IS_SCALAR && !unknown->is_used)
            return trace_unknown(trace, (struct unknown){unknown->name, .is_used = true});
    return trace_unknown(trace, (struct unknown){dimensions > 1 ? "launch_side" : "launch_size",
                                                 .kind = UNKNOWN_IS_NEW});
}

static void settle_grid(struct inference *inference) {
    struct trace *trace = &inference->trace;
    inference->grid_is_guarded = true;
    for (size_t i = 0; i < 3; i++) {
        struct polynomial grid =
            trace->uses_grid[i] ? find_hint(trace, HINT_GUARD, i) : polynomial_number(1);
        inference->grid_is_guarded &= grid.is_known;
        grid = grid.is_known ? grid : find_hint(trace, HINT_PITCH, i);
        grid = grid.is_known ? grid : find_hint(trace, HINT_EDGE, i);
        struct polynomial step = find_hint(trace, HINT_STEP, i);
        step = step.is_known && step.count == 1 ? step : polynomial_number(1);
        trace->grid[i] = grid.is_known
                             ? grid
                             : polynomial_divide(spare_size(trace, inference->dimensions), step);
    }
}

void infer_geometry(struct inference *inference) {
    struct trace *trace = &inference->trace;
    for (size_t i = 0; i < 3; i++) {
        trace->block[i] = polynomial_unknown(UNKNOWN_BLOCK + i);
        trace->grid[i] = polynomial_unknown(UNKNOWN_GRID + i);
    }
    trace_follow(trace);
    for (unsigned i = 0; i < 3; i++)
        if (trace->uses_block[i] || trace->uses_grid[i])
            inference->dimensions = i + 1;
    token_range_list bounds = attribute_arguments(trace, "__launch_bounds__");
    if (bounds.count)
        inference->max_block = trace_constant(trace, bounds.items[0]);
    inference->min_block = find_hint(trace, HINT_GROUP, 0);
    settle_block(inference);
    trace_follow(trace);
    settle_grid(inference);
    trace_follow(trace);
}
