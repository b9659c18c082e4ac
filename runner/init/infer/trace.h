/* Traces a kernel's body without running it, to see how far it reaches into each array.
 *
 * Every integer is known only as a range: `i` under `if (i < n)` lies between 0 and n - 1. So
 * `a[row * n + i]` shows the size of `a` in terms of the parameters and the launch. The result fits
 * how kernels are usually written, but is not a proof. */
#pragma once

#include "init/infer/polynomial.h"
#include "init/parse/preprocess.h"
#include "init/parse/unit.h"

enum array_kind {
    ARRAY_BUFFER,
    ARRAY_LOCAL,   /* OpenCL's __local parameter */
    ARRAY_DYNAMIC, /* CUDA's extern __shared__ */
    ARRAY_SHARED,  /* of a fixed size */
    ARRAY_SYMBOL,  /* a variable of the source that the host is meant to fill */
};

struct array {
    struct declaration declaration;
    enum array_kind kind;
    struct polynomial dimensions[MAX_DIMENSIONS];

    struct array_use {
        struct polynomial extent; /* in elements, of the accesses that could be followed */
        bool is_used, is_unbounded;
        bool is_gathered; /* indexed by the values of an array */
        bool is_assumed;  /* the extent is a guess from the only scalar */
        bool is_read;     /* before the kernel has written it */
        bool is_written;
        bool is_atomic;                    /* changed by atomics for which zero is a good start */
        bool has_gaps;                     /* some write may not happen, or lands anywhere */
        struct polynomial first, last;     /* of the elements written */
        struct polynomial underrun;        /* elements before its start that may be read */
        const struct array *indexed_array; /* the array that this one's values index */
        struct polynomial index_scale; /* that array's elements for each step of such an index */
    } use;
};

enum unknown_kind {
    UNKNOWN_IS_SCALAR,
    UNKNOWN_IS_TEMPLATE, /* a template's parameter */
    UNKNOWN_IS_MACRO,
    UNKNOWN_IS_NEW, /* made up, for a size that the kernel has no name for */
};

struct unknown {
    const char *name;
    enum unknown_kind kind;
    const char *value; /* NULL if the source gives none */
    bool is_used;
};

/* What the kernel's code suggests about its launch. */
enum hint_kind {
    HINT_GUARD,  /* the grid that `if (i < n)` expects */
    HINT_PITCH,  /* the grid that fills a row in `row * n + i` */
    HINT_EDGE,   /* the grid that ends where `min(i + 1, n - 1)` or `i == n - 1` expects */
    HINT_STEP,   /* the items of one block: the 16 of `blockIdx.x * 16` */
    HINT_STRIDE, /* the block that fills a tile in `blockIdx.x * 16 + threadIdx.x` */
    HINT_SHARED, /* the block that fills a shared array */
    HINT_GROUP,  /* the threads of a cooperative group: the 32 of `tiled_partition<32>` */
};

struct launch_hint {
    enum hint_kind kind;
    size_t dimension;
    struct polynomial size;
};

struct trace {
    struct arena *arena;
    struct translation_unit unit;
    const struct function *kernel;
    declaration_list parameters;
    LIST(struct array *) arrays;
    LIST(struct unknown) unknowns; /* from UNKNOWN_OWN on */
    struct polynomial block[3], grid[3];

    /* Each trace_follow sets these again, and each array's `use`. */
    bool uses_block[3], uses_grid[3];
    LIST(struct launch_hint) hints;
    LIST(struct polynomial) trips; /* how often each loop's body runs in one thread */
};

/* Traces the kernel with the current `block` and `grid`. */
void trace_follow(struct trace *trace);
/* The value of an expression outside any function. */
struct polynomial trace_constant(struct trace *trace, struct token_range tokens);
/* The unknown of that name, which is added if it is new. */
struct polynomial trace_unknown(struct trace *trace, struct unknown unknown);
/* The array of that declaration, which is added if it is new. */
struct array *trace_array(struct trace *trace, const struct declaration *declaration,
                          enum array_kind kind);
