#include "search/round.h"

#include <math.h>
#include <string.h>

#include "plan/describe.h"
#include "search/budget.h"
#include "search/strategy.h"

const struct search_strategy *const strategies[] = {
    [STRATEGY_RANDOM] = &strategy_random,
    [STRATEGY_LOCAL] = &strategy_local,
    [STRATEGY_MODEL] = &strategy_model,
    [STRATEGY_ALL] = &strategy_all,
};

enum { MAX_MISTAKES = 100 }; /* in a row, before a space is left for this round */

/* Where a space's cases come from in this round. */
struct source {
    struct search_history history;
    const struct search_strategy *strategy;
    position_list queue; /* to try before the strategy is asked for more */
    size_t next;         /* in the queue */
};

struct search_round {
    struct search *search;
    const struct results *results;
    struct search_step *step;
    unsigned number;
    struct hash_index tried;
    struct ranking *rankings; /* by space */
    struct source *sources;   /* by space */
    struct round_budget budget;
};

/* Leaves the space's iterator at its next case, if there is one. */
static bool go_to_next(struct search_round *round, size_t index, uint64_t seed, bool *found,
                       struct error *error) {
    const struct space *space = &round->search->spaces.all.items[index];
    struct source *source = &round->sources[index];
    for (*found = false; !*found && source->next < source->queue.count;)
        if (!space_go(space, source->queue.items[source->next++], &round->tried, found, error))
            return false;
    if (*found)
        return true;
    uint64_t *positions =
        arena_new(&round->step->arena, space->iterator->cursors.count, sizeof *positions);
    return source->strategy->propose(space, &source->history, seed, positions, found, error) &&
           (!*found || space_go(space, positions, &round->tried, found, error));
}

/* Fails for a mistake in the file. */
static bool add_next(struct search_round *round, size_t index, uint64_t seed, bool *found,
                     struct error *error) {
    const struct space *space = &round->search->spaces.all.items[index];
    struct bound_case *bound = &space->iterator->current;
    struct arena *arena = &round->step->arena;
    struct case_summary summary;
    if (!go_to_next(round, index, seed, found, error) ||
        (*found && !bound_case_id(bound, &summary.id, error)))
        return false;
    if (!*found)
        return true;
    hash_index_add(&round->tried, summary.id, 0);
    if (results_find(round->results, summary.id))
        return true;
    if (!summary_make(bound, arena, &summary, error) ||
        !plan_add_case(round->search->plan, bound, error))
        return false;
    size_t axes = space->iterator->cursors.count;
    uint64_t *positions = arena_new(arena, axes, sizeof *positions);
    space_positions(space, positions);
    struct coordinates *coordinates = arena_new(arena, 1, sizeof *coordinates);
    *coordinates = (struct coordinates){round->number, index, {positions, axes, axes}};
    summary.coordinates = coordinates;
    LIST_ADD(arena, round->step->cases, summary);
    return true;
}

/* A mistake does not end the search: much may have been measured, and a resumed search would meet
 * the mistake again. */
static void note_mistake(struct search_round *round, const struct error *mistake) {
    struct search *search = round->search;
    if (search->mistake)
        return;
    search->mistake =
        memcpy(arena_new(&search->spaces.arena, 1, sizeof *mistake), mistake, sizeof *mistake);
    strings_format(
        &round->step->arena, &round->step->notes,
        "The search passed over combinations that the file gets wrong, the first at line %u: %s.",
        mistake->line, mistake->message);
}

/* Returns whether the space had another case. */
static bool choose_case(struct search_round *round, size_t index) {
    const struct search *search = round->search;
    size_t *tried = &round->rankings[index].tried;
    uint64_t seed = hash_number(
        hash_number(hash_string(search->plan->experiment->measuring.seed, "search"), index),
        *tried);
    if (!space_has_more(&search->spaces.all.items[index], *tried))
        return false;
    for (int attempt = 0; attempt < MAX_MISTAKES; attempt++, seed = hash_number(seed, 0)) {
        struct error mistake;
        bool found;
        if (add_next(round, index, seed, &found, &mistake)) {
            *tried += found;
            return found;
        }
        note_mistake(round, &mistake);
    }
    return false;
}

/* Required cases are tried even if they exceed the budget. One case stands for a space that has no
 * device, and costs nothing. */
static void add_required(struct search_round *round, size_t index) {
    const struct space *space = &round->search->spaces.all.items[index];
    struct source *source = &round->sources[index];
    size_t *quota = &round->budget.quotas[index].cases, *tried = &round->rankings[index].tried;
    if (!space_has_device(space)) {
        *quota = 0;
        if (!*tried)
            choose_case(round, index);
        return;
    }
    source->queue = round->number == 1 ? space->required : (position_list){0};
    while (source->next < source->queue.count && choose_case(round, index)) {
        round->budget.total -= round->budget.total > 0;
        *quota -= *quota > 0;
    }
}

/* A strategy that reads times has none at first. Half of its opening can be an earlier run's best
 * cases, and the rest is random. */
static void prepare_source(struct search_round *round, size_t index, size_t settled) {
    const struct search *search = round->search;
    const struct space *space = &search->spaces.all.items[index];
    struct source *source = &round->sources[index];
    struct quota quota = round->budget.quotas[index];
    struct arena *arena = &round->step->arena;
    bool is_opening = source->history.ranked.count + source->history.failed.count < quota.opening;
    source->strategy = strategies[search->strategy];
    if (is_opening && source->strategy->reads_times)
        source->strategy = &strategy_random;
    source->queue = (position_list){0};
    source->next = 0;
    for (size_t i = 0; is_opening && i < space->leaders.count && i < quota.opening / 2; i++)
        LIST_ADD(arena, source->queue, space->leaders.items[i]);
    size_t count = quota.cases < round->budget.total ? quota.cases : round->budget.total;
    if (!source->strategy->shortlist || !count ||
        !space_has_more(space, round->rankings[index].tried))
        return;
    uint64_t seed =
        hash_number(hash_number(search->plan->experiment->measuring.seed, index), settled);
    position_list chosen = source->strategy->shortlist(space, &source->history, seed, count, arena);
    LIST_ADD_ALL(arena, source->queue, chosen);
}

/* Spaces take turns, so they share the budget evenly, and others get what a small one leaves.
 * Each gets at least one case. */
static void fill(struct search_round *round) {
    const struct spaces *spaces = &round->search->spaces;
    struct round_budget *budget = &round->budget;
    for (size_t before = SIZE_MAX; budget->total < before;) {
        before = budget->total;
        for (size_t i = 0; i < spaces->all.count; i++) {
            if (!budget->total && round->rankings[i].tried)
                continue;
            bool found = budget->quotas[i].cases && choose_case(round, i);
            budget->quotas[i].cases = found ? budget->quotas[i].cases - 1 : 0;
            budget->total -= found && budget->total;
        }
    }
}

void round_choose(struct search *search, const struct results *results, size_t settled,
                  struct search_step *step) {
    struct arena *arena = &step->arena;
    size_t count = search->spaces.all.count;
    struct search_round round = {
        search,
        results,
        step,
        settled ? results->rows.items[settled - 1].summary.coordinates->round + 1 : 1,
        .rankings = rankings_of(search, results, settled, arena),
        .sources = arena_new(arena, count, sizeof *round.sources)};
    round.budget = budget_of_round(search, results, round.rankings, arena);
    for (size_t i = 0; i < settled; i++) {
        const struct row *row = &results->rows.items[i];
        const struct coordinates *coordinates = row->summary.coordinates;
        hash_index_add(&round.tried, row->summary.id, 0);
        if (isnan(row->screening_cost))
            LIST_ADD(arena, round.sources[coordinates->space].history.failed,
                     coordinates->positions.items);
    }
    for (size_t i = 0; i < count; i++) {
        struct source *source = &round.sources[i];
        source->strategy = &strategy_random;
        source->history.tried = &round.tried;
        EACH(row, round.rankings[i].ranked)
            LIST_ADD(arena, source->history.ranked, (*row)->summary.coordinates->positions.items);
        add_required(&round, i);
    }
    for (size_t i = 0; i < count; i++)
        prepare_source(&round, i, settled);
    fill(&round);
    hash_index_release(&round.tried);
}
