/* The state of one trace_follow, shared by the files that walk statements, expressions, conditions
 * and calls. */
#pragma once

#include "init/infer/trace.h"

/* The values that an expression can take. A zeroed one can be anything. */
struct span {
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
struct fact {
    struct phrase phrase;
    const struct span *span;
    bool is_assigned; /* in the branch that is being walked */
};

typedef LIST(struct fact) fact_list;

struct walk {
    struct trace *trace;
    struct arena arena;
    fact_list facts;
    size_t global_count;     /* the facts that a function starts with */
    struct polynomial trips; /* of the loops around this place */
    bool is_doubtful;        /* whether this place is reached depends on data */
    struct span returned;
    unsigned depth, steps;
};

enum access { ACCESS_NONE = 0, ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_PART = 4 };

/* span.c */
struct span span_between(struct polynomial low, struct polynomial high);
struct span span_exactly(struct polynomial value);
struct span span_below(struct polynomial limit); /* from 0 */
bool span_is_exact(const struct span *span);
struct span span_combine(const struct token *sign, struct span a, struct span b);
struct span span_either(struct span a, struct span b);
struct span span_least(struct span a, struct span b);
struct span span_greatest(struct span a, struct span b);
struct span span_advance(struct span pointer, struct span steps);
/* Notes an access of `count` elements. Returns what may be read there. */
struct span span_access(struct walk *walk, struct span pointer, struct polynomial count,
                        enum access access);

/* facts.c */
/* False once the walk is too deep or too long, and everything from there on is not known. */
bool walk_enter(struct walk *walk);
struct fact *walk_find(struct walk *walk, struct phrase phrase);
struct fact fact_new(struct walk *walk, const struct token *name, struct span span);
/* The name may be NULL. */
void walk_declare(struct walk *walk, const struct token *name, struct span span);
void walk_assign(struct walk *walk, struct phrase name, struct span span);
fact_list walk_copy_facts(struct walk *walk);
/* Narrows the facts to where the condition has that truth. False if it is not about indices. */
bool walk_assume(struct walk *walk, struct phrase condition, bool truth);
/* Notes the size of the grid, or of the block, at which the span just reaches the limit. */
void walk_add_clue(struct walk *walk, enum clue_kind kind, const struct span *span,
                   struct polynomial limit);
/* Notes the grid at which the span ends at the edge, if that is a size. */
void walk_note_edge(struct walk *walk, const struct span *span, const struct span *edge);
/* Notes what a product shows of the launch, and returns its pitch. */
struct polynomial walk_note_factor(struct walk *walk, const struct span *span,
                                   struct polynomial factor);

/* expression.c */
struct span walk_expression(struct walk *walk, struct phrase phrase, enum access access);
struct span walk_value(struct walk *walk, struct phrase phrase); /* as it is read */
struct span walk_cast(struct walk *walk, struct phrase type, struct span span);

/* call.c */
struct span walk_call(struct walk *walk, struct phrase callee, struct phrase inside);
/* threadIdx.x and its kin. False if the phrase is none of them. */
bool walk_geometry(struct walk *walk, struct phrase phrase, struct span *span);

/* statement.c */
/* True if they always leave by return, break or continue. */
bool walk_statements(struct walk *walk, struct phrase statements);
/* A pointer to the start of the array that the declaration makes. */
struct span walk_array(struct walk *walk, const struct declaration *declaration,
                       enum array_kind kind);

/* loop.c */
void walk_loop(struct walk *walk, struct phrase condition, struct phrase step, struct phrase body);
