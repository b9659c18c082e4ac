/* The state of one trace_follow, shared by the files that trace statements and expressions. */
#pragma once

#include "init/infer/trace.h"

/* The values that an expression can take. */
struct index_range {
    struct polynomial low, high;
    struct polynomial multiple; /* a known factor of the value */
    struct polynomial pitch;    /* the value's last factor that may be a row's length */
    struct array *source;       /* the array that the value was read from */
    struct polynomial scale;    /* by which it was multiplied since; not known if it was not */

    /* For a pointer, `low` and `high` count elements from the start of `array`. */
    struct array *array;
    double lanes;      /* elements in the type that the pointer points to */
    size_t depth;      /* subscripts applied so far */
    bool is_reference; /* so naming the variable accesses the array */

    bool is_group; /* a cooperative group, whose value is its number of threads */
};

#define ANY_VALUE ((struct index_range){0})

/* A variable, or an expression that a condition has bounded. */
struct variable {
    struct token_range tokens;
    const struct index_range *range;
    bool is_assigned; /* in the branch that is being traced */
};

typedef LIST(struct variable) variable_list;

struct tracer {
    struct trace *trace;
    struct arena arena;
    variable_list variables;
    size_t global_count;     /* the variables that a function starts with */
    struct polynomial trips; /* the product of the enclosing loops' trip counts */
    bool is_data_dependent;  /* data decides whether this statement runs */
    struct index_range returned;
    unsigned depth, steps;
};

enum access { ACCESS_NONE = 0, ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_PART = 4 };

/* index_range.c */
struct index_range range_between(struct polynomial low, struct polynomial high);
struct index_range range_exactly(struct polynomial value);
struct index_range range_number(double number);
struct index_range range_below(struct polynomial limit); /* from 0 */
bool range_is_exact(const struct index_range *range);
struct index_range range_combine(const char *sign, struct index_range a, struct index_range b);
struct index_range range_either(struct index_range a, struct index_range b);
struct index_range range_min(struct index_range a, struct index_range b);
struct index_range range_max(struct index_range a, struct index_range b);
struct index_range range_advance(struct index_range pointer, struct index_range steps);
/* Records an access of `count` elements. Returns the values that may be read there. */
struct index_range range_access(struct tracer *tracer, struct index_range pointer,
                                struct polynomial count, enum access access);

/* variables.c */
/* Enters one more level. False once the trace is too deep or too long; all else is then unknown. */
bool tracer_enter(struct tracer *tracer);
struct variable *tracer_find(struct tracer *tracer, struct token_range tokens);

void tracer_declare(struct tracer *tracer, variable_list *scope, const struct token *name,
                    struct index_range range);
void tracer_assign(struct tracer *tracer, struct token_range name, struct index_range range);
variable_list tracer_copy_variables(struct tracer *tracer);
/* Narrows the variables to where the condition is true, or false. Returns false if the condition is
 * about something other than indices. */
bool tracer_assume(struct tracer *tracer, struct token_range condition, bool is_true);
/* Adds a hint: the size of the grid or block at which the range just reaches the limit. */
void tracer_add_hint(struct tracer *tracer, enum hint_kind kind, const struct index_range *range,
                     struct polynomial limit);
/* Adds a HINT_EDGE, if `edge` is exact and depends on an unknown. */
void tracer_note_edge(struct tracer *tracer, const struct index_range *range,
                      const struct index_range *edge);
/* Adds the hints that `range * factor` gives, and returns that product's pitch. */
struct polynomial tracer_note_factor(struct tracer *tracer, const struct index_range *range,
                                     struct polynomial factor);

/* expression.c */
struct index_range tracer_expression(struct tracer *tracer, struct token_range tokens,
                                     enum access access);
struct index_range tracer_value(struct tracer *tracer, struct token_range tokens);

/* statement.c */
/* Returns whether the statements always leave by return, break or continue. */
bool tracer_statements(struct tracer *tracer, struct token_range statements);
/* A pointer to the start of the array that the declaration makes. */
struct index_range tracer_array(struct tracer *tracer, const struct declaration *declaration,
                                enum array_kind kind);
