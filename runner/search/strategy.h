/* A strategy proposes a space's next cases. Its proposals follow from the space, the history and
 * the seed alone, so a search can be resumed and replayed. */
#pragma once

#include "search/space.h"

/* The cases of a space's earlier rounds. */
struct search_history {
    position_list ranked;           /* the best first */
    position_list failed;           /* those without a cost */
    const struct hash_index *tried; /* the row ids of all cases so far, in any space */
};

/* Fills `positions` with a case that is not yet tried, if it finds one. Fails for a combination
 * that the experiment file gets wrong. */
typedef bool proposer(const struct space *space, const struct search_history *history,
                      uint64_t seed, uint64_t *positions, bool *found, struct error *error);

struct search_strategy {
    proposer *propose;
    /* If not NULL, this chooses up to `count` new cases together, the most wanted first. `propose`
     * is called only if they do not fill the round. */
    position_list (*shortlist)(const struct space *space, const struct search_history *history,
                               uint64_t seed, size_t count, struct arena *arena);
    bool reads_times; /* if so, its rounds are small, and its first cases are random */
};

extern const struct search_strategy strategy_random, strategy_local, strategy_model, strategy_all;
extern const struct search_strategy *const strategies[STRATEGY_COUNT];

/* The `propose` of `random` and of `local`, which the others fall back on. */
proposer propose_at_random, propose_nearby;
