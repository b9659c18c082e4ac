/* The `local` strategy: new cases near the fastest so far. */
#pragma once

#include "search/space.h"

/* The positions of the space's timed cases, fastest first. */
typedef LIST(const uint64_t *) ranked_positions;

/* Finds a case as space_draw does, which it falls back on. */
bool local_propose(const struct space *space, ranked_positions ranked, uint64_t seed,
                   const struct hash_index *tried, bool *found, struct error *error);
