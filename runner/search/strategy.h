/* A strategy proposes a space's next case. The proposal follows from the space, the history and
 * the seed alone, so a search can be resumed and replayed. */
#pragma once

#include "search/space.h"

struct timed_case {
    const uint64_t *positions; /* on each axis of the space */
    double time_us;
};

struct search_history {
    LIST(struct timed_case) timed;  /* the space's cases of earlier rounds, fastest first */
    const struct hash_index *tried; /* the row ids of all cases so far, with or without times */
};

struct search_strategy {
    /* Fills `positions` with a case that is not yet tried, if it finds one. Fails for a
     * combination that the experiment file gets wrong. */
    bool (*propose)(const struct space *space, const struct search_history *history, uint64_t seed,
                    uint64_t *positions, bool *found, struct error *error);
    bool reads_times; /* if so, its rounds are small, and its first cases are random */
};

extern const struct search_strategy strategy_random, strategy_local;
