/* The `all` strategy: every case. They come in a random order, so that a search whose time runs out
 * has tried a fair sample. */
#include "search/strategy.h"

struct drawn_case {
    uint64_t lot;
    const uint64_t *positions;
};

struct listing {
    const struct space *space;
    const struct hash_index *tried;
    uint64_t seed;
    struct arena arena;
    LIST(struct drawn_case) cases;
};

static bool add_if_untried(void *context, struct case_iterator *iterator, struct error *error) {
    struct listing *listing = context;
    uint64_t id;
    if (!bound_case_id(&iterator->current, &id, error))
        return false;
    if (!hash_index_has(listing->tried, id))
        LIST_ADD(&listing->arena, listing->cases,
                 (struct drawn_case){hash_number(listing->seed, id),
                                     space_copy_positions(listing->space, &listing->arena)});
    return true;
}

static int by_lot(const void *a, const void *b) {
    uint64_t x = ((const struct drawn_case *)a)->lot, y = ((const struct drawn_case *)b)->lot;
    return (x > y) - (x < y);
}

static position_list shortlist(const struct space *space, const struct search_history *history,
                               uint64_t seed, size_t count, struct arena *arena) {
    struct listing listing = {space, history->tried, .seed = seed};
    position_list chosen = {0};
    /* After a mistake in the file, random draws find the rest and report it. */
    space_iterate(
        space,
        (struct iterate_options){ITERATE_IN_ORDER, UINT64_MAX, add_if_untried, .context = &listing},
        &(struct error){0});
    LIST_SORT(listing.cases, by_lot);
    for (size_t i = 0; i < count && i < listing.cases.count; i++)
        LIST_ADD(arena, chosen,
                 (const void *)arena_copy(arena, listing.cases.items[i].positions,
                                          space->iterator->cursors.count * sizeof(uint64_t)));
    arena_release(&listing.arena);
    return chosen;
}

const struct search_strategy strategy_all = {propose_at_random, shortlist, .reads_times = false};
