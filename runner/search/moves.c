#include "search/moves.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double BLENDS = 0.3;       /* the share of moves that blend two cases */
static const double ANOTHER_AXIS = 0.4; /* the chance that a mutation changes one more axis */

double rng_uniform(struct rng *rng) {
    return (double)(hash_number(rng->seed, rng->calls++) >> 11) * 0x1p-53;
}

/* Chooses a fast case. Each rank is less likely than the one before; `reach` is about the mean. */
static const uint64_t *choose_leader(const struct search_history *history, double reach,
                                     struct rng *rng) {
    size_t rank = (size_t)(-reach * log(1 - rng_uniform(rng)));
    return history->ranked.items[rank % history->ranked.count];
}

/* Every scale of distance is equally likely, so a huge range is both crossed and refined. */
static uint64_t jump(uint64_t position, uint64_t count, struct rng *rng) {
    bool goes_up = !position || (position + 1 < count && rng_uniform(rng) < 0.5);
    uint64_t room = goes_up ? count - 1 - position : position;
    uint64_t distance = (uint64_t)pow((double)room + 1, rng_uniform(rng));
    return goes_up ? position + distance : position - distance;
}

/* Changes one axis, or a few: `where` and the hardware often allow a change only with another. */
static void mutate(const struct space *space, uint64_t *positions, struct rng *rng) {
    const struct case_iterator *iterator = space->iterator;
    index_list movable = {0};
    for (size_t i = 0; i < iterator->cursors.count; i++)
        if (space->pins[i] == UNPINNED && iterator->cursors.items[i].rows.count > 1)
            LIST_ADD(NULL, movable, i);
    for (bool goes_on = movable.count > 0; goes_on; goes_on = rng_uniform(rng) < ANOTHER_AXIS) {
        size_t i = movable.items[(size_t)(rng_uniform(rng) * (double)movable.count)];
        positions[i] = jump(positions[i], iterator->cursors.items[i].rows.count, rng);
    }
    free(movable.items);
}

/* Each axis goes to somewhere between its places in two cases, or up to half as far beyond. This
 * is Eshelman and Schaffer's blend crossover. */
static void blend(const struct space *space, uint64_t *positions, const uint64_t *other,
                  struct rng *rng) {
    for (size_t i = 0; i < space->iterator->cursors.count; i++) {
        long double from = positions[i], share = 2 * rng_uniform(rng) - 0.5;
        positions[i] = (uint64_t)fmaxl(roundl(from + share * ((long double)other[i] - from)), 0);
    }
}

bool move_from_leaders(const struct space *space, const struct search_history *history,
                       double reach, struct rng *rng, uint64_t *positions, struct error *error) {
    bool is_case;
    memcpy(positions, choose_leader(history, reach, rng),
           space->iterator->cursors.count * sizeof *positions);
    if (!space_go(space, positions, NULL, &is_case, error)) /* for the sizes of its axes */
        return false;
    if (rng_uniform(rng) < BLENDS)
        blend(space, positions, choose_leader(history, 2 * reach, rng), rng);
    else
        mutate(space, positions, rng);
    return true;
}
