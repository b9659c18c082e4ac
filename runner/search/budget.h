/* Divides a search's `cases` and `time` between its rounds, its spaces and its finals. */
#pragma once

#include "search/ranking.h"

/* A space's part of a round. */
struct quota {
    size_t cases; /* at most */
    size_t
        opening; /* the space's first cases, which a strategy that reads times leaves to chance */
};

struct round_budget {
    struct quota *quotas; /* by space */
    size_t total;         /* the most cases in all spaces */
};

struct round_budget budget_of_round(const struct search *search, const struct results *results,
                                    const struct ranking *rankings, struct arena *arena);

/* How many finalists each space can have in the time that is left. With 0, there is only time to
 * confirm one case of each. */
size_t budget_finalists(const struct search *search, const struct results *results,
                        const struct ranking *rankings);
