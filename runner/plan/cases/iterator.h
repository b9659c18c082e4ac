/* Goes through the combinations of a branch's axes: all in order, or some at random. */
#pragma once

#include "plan/symbols/axis.h"
#include "plan/target/bound_case.h"

#define UNPINNED UINT64_MAX

/* One of the family's axes. */
struct axis_cursor {
    const struct axis *axis;
    struct axis_rows rows; /* as they were at the last visit */
    struct value *row;
    bool is_fixed; /* its rows depend on no other axis */
    /* It and all after it matter only to `where`. A walk stops at the first of their combinations
     * that passes, since the rest would give the same case. */
    bool is_filter_only;
    bool is_exhaustive;  /* among witnesses so few that even a probe goes through them */
    bool has_duplicates; /* it is no witness, yet two of its rows may give the same case */
    bool is_skipped;     /* see walk_skip */
    uint64_t pin;        /* the only position to go to; one past the end means the last */
    uint64_t position;
};

enum iterate_order {
    ITERATE_IN_ORDER,
    ITERATE_SCATTERED, /* as completely, but starting each axis at a random position */
    ITERATE_PROBING,   /* one random position of each axis, again and again */
};

/* A probe weighs as many combinations as it stands for. In the other orders each weighs 1. */
struct weighted_count {
    uint64_t count;
    double weights, squares;
};

struct case_iterator {
    struct arena arena;
    struct bound_case current;
    const struct expr *only;                   /* the condition of --only, or NULL */
    LIST(struct axis_cursor) cursors;          /* outermost first */
    bool *ignores_condition, *lacks_parameter; /* since it needs a skipped axis */

    /* Of the present or last walk_run. */
    struct weighted_count
        ends; /* combinations that it came to, or where a condition cut it short */
    uint64_t probes;
    struct weighted_count cases; /* those of them that it visited */
    bool is_over; /* before its end: it used up its effort, or the visitor set this */
};

/* `visit`, which may be NULL, is called with the family's point at each combination that passes
 * `where` and --only. */
struct iterate_options {
    enum iterate_order order;
    uint64_t effort; /* the most ends */
    bool (*visit)(void *context, struct case_iterator *iterator, struct error *error);
    void *context;
    uint64_t seed;
    bool keeps_duplicates; /* as orders other than WALK_IN_ORDER always do */
};

/* Release the walk even if this fails. */
bool case_iterator_init(struct case_iterator *iterator, const struct target *target,
                        struct device_set device_set, const struct expr *only, struct error *error);
void case_iterator_release(struct case_iterator *iterator);

/* Leaves out the axes that have no member in `kept`, a set of slots, and with them whatever `where`
 * and --only cannot tell without them. NULL brings all back. */
void case_iterator_skip(struct case_iterator *iterator, const bool *kept);
/* Whether one of the level's members is in a set of slots. */
bool cursor_is_in(const struct axis_cursor *cursor, const bool *set);
bool case_iterator_run(struct case_iterator *iterator, struct iterate_options options,
                       struct error *error);
