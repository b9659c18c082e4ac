/* Goes through the combinations of a target's axes: all in order, or some at random. */
#pragma once

#include "plan/symbols/axis.h"
#include "plan/target/bound_case.h"

#define UNPINNED UINT64_MAX

/* The iterator's position on one axis. */
struct axis_cursor {
    const struct axis *axis;
    struct axis_rows rows; /* as they were at the last visit */
    bool is_fixed;         /* its rows depend on no other axis */
    /* This axis and all after it matter only to `where`. The iterator stops at their first
     * combination that passes, since the rest would give the same case. */
    bool is_filter_only;
    bool is_exhaustive;  /* filter-only, and so short that a probe tries all values */
    bool has_duplicates; /* two values of this axis may produce the same case */
    bool is_skipped;     /* see case_iterator_skip */
    uint64_t pin;        /* the only position to go to; one past the end means the last */
    uint64_t position;
};

enum iterate_order {
    ITERATE_IN_ORDER,
    ITERATE_SCATTERED, /* all combinations, but each axis starts at a random position */
    ITERATE_PROBING,   /* one random position of each axis, again and again */
};

/* A random probe's weight is the number of combinations that it represents. Otherwise it is 1. */
struct weighted_count {
    uint64_t count;
    double weights, squares;
};

struct case_iterator {
    struct arena arena;
    struct bound_case current;
    const struct expr *only;                   /* the condition of --only, or NULL */
    LIST(struct axis_cursor) cursors;          /* outermost first */
    bool *ignores_condition, *lacks_parameter; /* true if it needs a skipped axis */

    /* These describe the present or the last run. An end is a whole combination, or a partial one
     * that a condition has ruled out. */
    struct weighted_count ends;
    uint64_t probes;
    struct weighted_count cases; /* the ends that were cases */
    bool is_over; /* the run stopped early: its effort is spent, or the visitor set this */
};

/* `visit`, which may be NULL, is called with `current` at each combination that passes `where` and
 * --only. */
struct iterate_options {
    enum iterate_order order;
    uint64_t effort; /* the run stops after this many ends */
    bool (*visit)(void *context, struct case_iterator *iterator, struct error *error);
    void *context;
    uint64_t seed;
    bool keeps_duplicates; /* always true for orders other than ITERATE_IN_ORDER */
};

/* Release the iterator even if this fails. It must not move. */
bool case_iterator_init(struct case_iterator *iterator, const struct target *target,
                        struct device_set device_set, const struct expr *only, struct error *error);
void case_iterator_release(struct case_iterator *iterator);

/* Leaves out the axes that have no member in `kept`, a set of slots, and with them whatever `where`
 * and --only cannot tell without them. NULL brings all back. */
void case_iterator_skip(struct case_iterator *iterator, const bool *kept);
/* Whether one of the axis's members is in a set of slots. */
bool cursor_is_in(const struct axis_cursor *cursor, const bool *set);
bool case_iterator_run(struct case_iterator *iterator, struct iterate_options options,
                       struct error *error);
/* Tests the conditions that no axis can change, such as --only 'variant == other'. */
bool case_iterator_may_have_cases(struct case_iterator *iterator, bool *may, struct error *error);
