/* The `local` strategy: new cases near the fastest so far. */
#pragma once

#include "search/space.h"

/* The positions of the space's timed cases, fastest first. */
typedef LIST(const uint64_t *) ranking;

/* Finds a case as space_draw does, which it falls back on. */
bool local_propose(const struct space *space, ranking ranked, uint64_t seed,
                   const struct hash_index *tried, bool *found, struct error *error);
