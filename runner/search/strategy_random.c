/* The `random` strategy: any case that is not yet tried. */
#include "search/strategy.h"

bool propose_at_random(const struct space *space, const struct search_history *history,
                       uint64_t seed, uint64_t *positions, bool *found, struct error *error) {
    bool ok = space_draw(space, seed, history->tried, found, error);
    space_positions(space, positions);
    return ok;
}

const struct search_strategy strategy_random = {propose_at_random, .reads_times = false};
