/* The state of one trace_follow, shared by the files that walk statements, expressions, conditions
 * and calls. */
#pragma once

#include "init/infer/trace.h"

/* The values that an expression can take. A zeroed one can be anything. */
struct value_range {
    struct polynomial low, high;
    struct polynomial multiple; /* of which it is a product */
    struct polynomial pitch;    /* its last factor that can be the length of a row */
    struct array *source;       /* that it was read from */

    /* For a pointer, low and high count elements from the start of this. */
    struct array *array;
    double lanes;      /* elements in what it points to */
    size_t depth;      /* subscripts applied so far */
    bool is_reference; /* naming it is an access */
};

/* A variable, or an expression that a condition has bounded. */
struct variable {
    struct token_range tokens;
    const struct value_range *range;
    bool is_assigned; /* in the branch that is being walked */
};

typedef LIST(struct variable) variable_list;

struct tracer {
    struct trace *trace;
    struct arena arena;
    variable_list variables;
    size_t global_count;     /* the variables that a function starts with */
    struct polynomial trips; /* of the loops around this place */
    bool is_doubtful;        /* whether this place is reached depends on data */
    struct value_range returned;
    unsigned depth, steps;
};

enum access { ACCESS_NONE = 0, ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_PART = 4 };

/* range.c */
struct value_range range_between(struct polynomial low, struct polynomial high);
struct value_range range_exactly(struct polynomial value);
struct value_range range_below(struct polynomial limit); /* from 0 */
bool range_is_exact(const struct value_range *range);
struct value_range range_combine(const struct token *sign, struct value_range a,
                                 struct value_range b);
struct value_range range_either(struct value_range a, struct value_range b);
struct value_range range_least(struct value_range a, struct value_range b);
struct value_range range_greatest(struct value_range a, struct value_range b);
struct value_range range_advance(struct value_range pointer, struct value_range steps);
/* Notes an access of `count` elements. Returns what may be read there. */
struct value_range range_access(struct tracer *tracer, struct value_range pointer,
                                struct polynomial count, enum access access);

/* variables.c */
/* False once the walk is too deep or too long, and everything from there on is not known. */
bool tracer_enter(struct tracer *tracer);
struct variable *tracer_find(struct tracer *tracer, struct token_range tokens);
struct variable variable_new(struct tracer *tracer, const struct token *name,
                             struct value_range range);
/* The name may be NULL. */
void tracer_declare(struct tracer *tracer, const struct token *name, struct value_range range);
void tracer_assign(struct tracer *tracer, struct token_range name, struct value_range range);
variable_list tracer_copy_variables(struct tracer *tracer);
/* Narrows the variables to where the condition has that truth. False if it is not about indices. */
bool tracer_assume(struct tracer *tracer, struct token_range condition, bool truth);
/* Notes the size of the grid, or of the block, at which the range just reaches the limit. */
void tracer_add_hint(struct tracer *tracer, enum hint_kind kind, const struct value_range *range,
                     struct polynomial limit);
/* Notes the grid at which the range ends at the edge, if that is a size. */
void tracer_note_edge(struct tracer *tracer, const struct value_range *range,
                      const struct value_range *edge);
/* Notes what a product shows of the launch, and returns its pitch. */
struct polynomial tracer_note_factor(struct tracer *tracer, const struct value_range *range,
                                     struct polynomial factor);

/* expression.c */
struct value_range tracer_expression(struct tracer *tracer, struct token_range tokens,
                                     enum access access);
struct value_range tracer_value(struct tracer *tracer,
                                struct token_range tokens); /* as it is read */
struct value_range tracer_cast(struct tracer *tracer, struct token_range type,
                               struct value_range range);

/* call.c */
struct value_range tracer_call(struct tracer *tracer, struct token_range callee,
                               struct token_range inside);
/* threadIdx.x and its kin. False if the tokens are none of them. */
bool tracer_geometry(struct tracer *tracer, struct token_range tokens, struct value_range *range);

/* statement.c */
/* True if they always leave by return, break or continue. */
bool tracer_statements(struct tracer *tracer, struct token_range statements);
/* A pointer to the start of the array that the declaration makes. */
struct value_range tracer_array(struct tracer *tracer, const struct declaration *declaration,
                                enum array_kind kind);

/* loop.c */
void tracer_loop(struct tracer *tracer, struct token_range condition, struct token_range step,
                 struct token_range body);
