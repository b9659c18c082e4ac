/* Makes a new combination from the best cases so far. It need not be a case, or a new one. */
#pragma once

#include "search/strategy.h"

struct rng {
    uint64_t seed, calls;
};

double rng_uniform(struct rng *rng); /* in [0, 1) */

/* Starts from a case whose rank is about `reach` on average. It either changes some of that case's
 * axes, or blends it with another. The history must have a ranked case. */
bool move_from_leaders(const struct space *space, const struct search_history *history,
                       double reach, struct rng *rng, uint64_t *positions, struct error *error);
