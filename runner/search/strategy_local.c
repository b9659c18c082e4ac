/* The `local` strategy: new cases near the fastest so far. It moves from several of those, because
 * a round has many cases to fill, times are noisy, and one good tile says little about other
 * shapes. */
#include "search/moves.h"

enum { ATTEMPTS = 200 };

static const double LEADERS = 2;    /* about the mean rank of the case that a move starts from */
static const double WIDENING = 0.1; /* added to that rank with each attempt */

bool propose_nearby(const struct space *space, const struct search_history *history, uint64_t seed,
                    uint64_t *positions, bool *found, struct error *error) {
    struct rng rng = {hash_string(seed, "local"), 0};
    bool ok = true;
    *found = false;
    /* Once the cases near the fastest are tried, attempts fail, and later ones start from slower
     * cases. */
    for (int attempt = 0; ok && !*found && history->ranked.count && attempt < ATTEMPTS; attempt++)
        ok = move_from_leaders(space, history, LEADERS + WIDENING * attempt, &rng, positions,
                               error) &&
             space_go(space, positions, history->tried, found, error);
    return ok && (*found || propose_at_random(space, history, seed, positions, found, error));
}

const struct search_strategy strategy_local = {propose_nearby, .reads_times = true};
