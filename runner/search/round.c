/* Chooses a round's cases, from what was known before it. */
#include "matrix/summary.h"
#include "search/local.h"
#include "search/steps.h"

struct round_of_search {
    struct arena arena;
    struct search *search;
    struct journal *journal;
    unsigned number;
    struct hash_index tried;
    struct standing *standings;
    ranking *rankings; /* by space; empty where cases are to be drawn at random */
};

static bool record_case(struct round_of_search *round, size_t index, struct error *error) {
    struct plan *plan = round->search->plan;
    const struct walk *walk = round->search->spaces.all.items[index].walk;
    struct arena arena = {0};
    struct place place = {round->number, .space = index};
    struct case_summary summary;
    EACH(level, walk->levels)
        LIST_ADD(&arena, place.positions, level->position);
    bool ok = summary_make(plan, walk->branch, &arena, &summary, error);
    summary.place = &place;
    hash_index_add(&round->tried, summary.id, 0);
    round->standings[index].tried++;
    ok = ok && (results_find(round->journal->results, summary.id) ||
                (plan_add_case(plan, walk->branch, error) &&
                 journal_add_case(round->journal, &summary, error)));
    arena_release(&arena);
    return ok;
}

static bool choose_case(struct round_of_search *round, size_t index, bool *found,
                        struct error *error) {
    const struct space *space = &round->search->spaces.all.items[index];
    size_t tried = round->standings[index].tried;
    uint64_t seed = hash_number(
        hash_number(hash_string(round->search->plan->experiment->protocol.seed, "search"), index),
        tried);
    *found = false;
    return !space_has_more(space, tried) ||
           (local_propose(space, round->rankings[index], seed, &round->tried, found, error) &&
            (!*found || record_case(round, index, error)));
}

/* Spaces take turns, so they share the budget evenly, and others get what a small one leaves. */
static bool fill(struct round_of_search *round, struct allowance allowance, struct error *error) {
    const struct spaces *spaces = &round->search->spaces;
    bool found;
    /* One case stands for a space that has no device, and costs nothing. */
    for (size_t i = 0; i < spaces->all.count; i++) {
        if (space_has_device(&spaces->all.items[i]))
            continue;
        allowance.quotas[i].cases = 0;
        if (!round->standings[i].tried && !choose_case(round, i, &found, error))
            return false;
    }
    for (size_t before = SIZE_MAX; allowance.total < before;) {
        before = allowance.total;
        for (size_t i = 0; allowance.total && i < spaces->all.count; i++) {
            if (!allowance.quotas[i].cases)
                continue;
            if (!choose_case(round, i, &found, error))
                return false;
            allowance.quotas[i].cases = found ? allowance.quotas[i].cases - 1 : 0;
            allowance.total -= found;
        }
    }
    return true;
}

/* Journal entries move the rows, so the rankings point only to their places. */
static void rank_spaces(struct round_of_search *round, const struct quota *quotas) {
    size_t count = round->search->spaces.all.count;
    round->rankings = arena_new(&round->arena, count, sizeof *round->rankings);
    for (size_t i = 0; i < count; i++)
        if (!quotas[i].is_blind)
            EACH(row, round->standings[i].timed)
                LIST_ADD(&round->arena, round->rankings[i], (*row)->summary.place->positions.items);
}

bool round_choose(struct search *search, struct journal *journal, size_t settled,
                  struct error *error) {
    const struct results *results = journal->results;
    struct round_of_search round = {
        .search = search,
        journal,
        settled ? results->rows.items[settled - 1].summary.place->round + 1 : 1,
    };
    for (size_t i = 0; i < settled; i++)
        hash_index_add(&round.tried, results->rows.items[i].summary.id, 0);
    round.standings = standings_of(search, results, settled, &round.arena);
    struct allowance allowance =
        budget_allow(search, round.standings, results->search.spent_s, &round.arena);
    rank_spaces(&round, allowance.quotas);
    bool ok = fill(&round, allowance, error);
    hash_index_release(&round.tried);
    arena_release(&round.arena);
    return ok;
}
