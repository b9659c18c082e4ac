/* The block is settled first, from the hints of a trace in which it is free, and then the grid. */
#include "init/infer/inference.h"

enum { LARGEST_BLOCK = 1024 };

static const struct token *find_attribute(const struct function *kernel, const char *name) {
    for (const struct token *token = kernel->head.start; token < kernel->head.end; token++)
        if (token_is(token, name) && token_is(token + 1, "("))
            return token + 1;
    return NULL;
}

/* The first hint to a block is the best. Of guards the widest is, since others pick special cases.
 */
static struct polynomial find_hint(const struct trace *trace, enum hint_kind kind,
                                   size_t dimension) {
    struct polynomial found = {0};
    EACH(hint, trace->hints) {
        if (hint->kind != kind || hint->dimension != dimension)
            continue;
        if (!found.is_known || (kind == HINT_GUARD && polynomial_exceeds(hint->size, found)))
            found = hint->size;
    }
    return found;
}

static struct polynomial block_hint(const struct trace *trace, enum hint_kind kind,
                                    size_t dimension) {
    struct polynomial size = find_hint(trace, kind, dimension);
    size.is_known &=
        size.count == 1 && size.terms[0].factor >= 1 && size.terms[0].factor <= LARGEST_BLOCK;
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
    const struct token *required = find_attribute(trace->kernel, "reqd_work_group_size");
    token_range_list sizes =
        required ? tokens_split(trace->arena, token_inside(required), ",") : (token_range_list){0};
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

/* A size that the kernel is given and never looks at is likely to be the launch's. */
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
        trace->grid[i] =
            grid.is_known
                ? grid
                : polynomial_divide(spare_size(trace, inference->dimensions),
                                    step.is_known && step.count == 1 ? step : polynomial_number(1));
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
    const struct token *bounds = find_attribute(trace->kernel, "__launch_bounds__");
    struct token_range inside = bounds ? token_inside(bounds) : (struct token_range){0};
    inference->largest_block =
        bounds ? trace_constant(trace, tokens_before(inside, tokens_find(inside, ",")))
               : (struct polynomial){0};
    settle_block(inference);
    trace_follow(trace);
    settle_grid(inference);
    trace_follow(trace);
}
