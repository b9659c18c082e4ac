/* The block is settled first, from the clues of a trace in which it is free, and then the grid. */
#include "init/infer/inference.h"

enum { LARGEST_BLOCK = 1024 };

static const struct token *find_attribute(const struct function *kernel, const char *name) {
    for (const struct token *token = kernel->head.start; token < kernel->head.end; token++)
        if (token_is(token, name) && token_is(token + 1, "("))
            return token + 1;
    return NULL;
}

/* The first clue to a block is the best. Of guards the widest is, since others pick special cases.
 */
static struct polynomial find_clue(const struct trace *trace, enum clue_kind kind,
                                   size_t dimension) {
    struct polynomial found = {0};
    EACH(clue, trace->clues) {
        if (clue->kind != kind || clue->dimension != dimension)
            continue;
        if (!found.is_known || (kind == CLUE_GUARD && polynomial_exceeds(clue->size, found)))
            found = clue->size;
    }
    return found;
}

static struct polynomial block_clue(const struct trace *trace, enum clue_kind kind,
                                    size_t dimension) {
    struct polynomial size = find_clue(trace, kind, dimension);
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

static void settle_block(struct guess *guess) {
    struct trace *trace = &guess->trace;
    const struct token *required = find_attribute(trace->kernel, "reqd_work_group_size");
    phrase_list sizes =
        required ? phrase_split(trace->arena, token_inside(required), ",") : (phrase_list){0};
    bool has_grid = trace->uses_grid[0] || trace->uses_grid[1] || trace->uses_grid[2];
    struct polynomial block[3],
        named = guess->dimensions == 1 ? named_block(trace) : (struct polynomial){0};
    for (size_t i = 0; i < 3; i++) {
        struct polynomial stride = block_clue(trace, CLUE_STRIDE, i),
                          shared = block_clue(trace, CLUE_SHARED, i);
        block[i] = trace->block[i];
        if (i < sizes.count && trace_constant(trace, sizes.items[i]).is_known) {
            block[i] = trace_constant(trace, sizes.items[i]);
            guess->block_cause = "the kernel requires this shape";
        } else if (!trace->uses_block[i]) {
            block[i] = polynomial_number(1);
        } else if (shared.is_known && !(stride.is_known && polynomial_exceeds(shared, stride))) {
            block[i] = shared;
            guess->block_cause = "a guess, from the size of a shared array";
        } else if (named.is_known) {
            block[i] = named;
            guess->block_cause = "a guess, from the name";
        } else if (stride.is_known) {
            block[i] = stride;
            guess->block_cause = "a guess, from how the kernel indexes its tiles";
        } else if (!has_grid) {
            block[i] = polynomial_number(guess->dimensions == 1   ? 256
                                         : guess->dimensions == 2 ? 16
                                                                  : 8);
            guess->block_cause = "a guess; the kernel is written for a single block";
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

static void settle_grid(struct guess *guess) {
    struct trace *trace = &guess->trace;
    guess->grid_is_guarded = true;
    for (size_t i = 0; i < 3; i++) {
        struct polynomial grid =
            trace->uses_grid[i] ? find_clue(trace, CLUE_GUARD, i) : polynomial_number(1);
        guess->grid_is_guarded &= grid.is_known;
        grid = grid.is_known ? grid : find_clue(trace, CLUE_PITCH, i);
        grid = grid.is_known ? grid : find_clue(trace, CLUE_EDGE, i);
        struct polynomial step = find_clue(trace, CLUE_STEP, i);
        trace->grid[i] =
            grid.is_known
                ? grid
                : polynomial_divide(spare_size(trace, guess->dimensions),
                                    step.is_known && step.count == 1 ? step : polynomial_number(1));
    }
}

void guess_geometry(struct guess *guess) {
    struct trace *trace = &guess->trace;
    for (size_t i = 0; i < 3; i++) {
        trace->block[i] = polynomial_unknown(UNKNOWN_BLOCK + i);
        trace->grid[i] = polynomial_unknown(UNKNOWN_GRID + i);
    }
    trace_follow(trace);
    for (unsigned i = 0; i < 3; i++)
        if (trace->uses_block[i] || trace->uses_grid[i])
            guess->dimensions = i + 1;
    const struct token *bounds = find_attribute(trace->kernel, "__launch_bounds__");
    struct phrase inside = bounds ? token_inside(bounds) : (struct phrase){0};
    guess->largest_block =
        bounds ? trace_constant(trace, phrase_before(inside, phrase_find(inside, ",")))
               : (struct polynomial){0};
    settle_block(guess);
    trace_follow(trace);
    settle_grid(guess);
    trace_follow(trace);
}
