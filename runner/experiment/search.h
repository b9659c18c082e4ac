/* The `search` key: how to choose cases when not all are to be measured, and how many. */
#pragma once

#include "experiment/fields.h"

enum strategy { STRATEGY_RANDOM, STRATEGY_LOCAL, STRATEGY_COUNT };
extern const char *const strategy_names[STRATEGY_COUNT];

/* Whichever budget runs out first ends the search. */
struct search_terms {
    bool is_on;
    enum strategy strategy;
    size_t cases;  /* SIZE_MAX if only time counts */
    double time_s; /* infinite if only cases do */
};

extern const struct field search_fields[];

/* `node` is the key's value: a map, the word none, or NULL. */
bool search_read(struct arena *arena, const struct node *node, struct search_terms *terms,
                 struct error *error);
