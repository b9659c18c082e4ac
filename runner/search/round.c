/* Chooses a round's cases, from what was known before it. */
#include <string.h>

#include "plan/describe.h"
#include "search/steps.h"
#include "search/strategy_local.h"

enum { MAX_MISTAKES = 100 }; /* in a row, before a space is left for this round */

struct search_round {
    struct arena arena;
    struct search *search;
    struct journal *journal;
    unsigned number;
    struct hash_index tried;
    struct ranking *rankings;
    ranked_positions *ranked; /* by space; empty where cases are to be drawn at random */
};

/* Fails for a mistake in the file. `summary` is of the case, if it is `found`. */
static bool propose(struct search_round *round, size_t index, uint64_t seed, struct arena *arena,
                    struct case_summary *summary, bool *found, struct error *error) {
    struct plan *plan = round->search->plan;
    const struct space *space = &round->search->spaces.all.items[index];
    struct branch *branch = space->iterator->branch;
    if (!local_propose(space, round->ranked[index], seed, &round->tried, found, error) ||
        (*found && !summary_id(plan, branch, &summary->id, error)))
        return false;
    if (!*found)
        return true;
    hash_index_add(&round->tried, summary->id, 0);
    return results_find(round->journal->results, summary->id) ||
           (summary_make(plan, branch, arena, summary, error) &&
            plan_add_case(plan, branch, error));
}

/* Too much may have been measured to end here, and a resumed search would meet it again. */
static bool pass_over(struct search_round *round, const struct error *mistake,
                      struct error *error) {
    struct search *search = round->search;
    if (search->mistake)
        return true;
    search->mistake =
        memcpy(arena_new(&search->spaces.arena, 1, sizeof *mistake), mistake, sizeof *mistake);
    return journal_add_note(round->journal,
                            arena_format(&round->arena,
                                         "The search passed over combinations that the file gets "
                                         "wrong, the first at line %u: %s.",
                                         mistake->line, mistake->message),
                            error);
}

/* The files first, so that no case in the journal lacks one. */
static bool record_case(struct search_round *round, size_t index, struct case_summary summary,
                        struct arena *arena, struct error *error) {
    struct search *search = round->search;
    struct coordinates coordinates = {round->number, .space = index};
    EACH(cursor, search->spaces.all.items[index].iterator->cursors)
        LIST_ADD(arena, coordinates.positions, cursor->position);
    summary.coordinates = &coordinates;
    round->rankings[index].tried++;
    return results_find(round->journal->results, summary.id) ||
           ((!search->provenance ||
             provenance_add_inputs(search->provenance, search->plan->experiment,
                                   files_take_new(&search->plan->files, arena), search->folder,
                                   error)) &&
            journal_add_case(round->journal, &summary, error));
}

static bool choose_case(struct search_round *round, size_t index, bool *found,
                        struct error *error) {
    const struct search *search = round->search;
    size_t tried = round->rankings[index].tried;
    uint64_t seed = hash_number(
        hash_number(hash_string(search->plan->experiment->measuring.seed, "search"), index), tried);
    struct arena arena = {0};
    struct case_summary summary = {0};
    bool ok = true, is_settled = !space_has_more(&search->spaces.all.items[index], tried);
    *found = false;
    for (int attempt = 0; ok && !is_settled && attempt < MAX_MISTAKES; attempt++) {
        struct error mistake;
        is_settled = propose(round, index, seed, &arena, &summary, found, &mistake);
        ok = is_settled || pass_over(round, &mistake, error);
        seed = hash_number(seed, 0);
    }
    *found &= is_settled;
    ok = ok && (!*found || record_case(round, index, summary, &arena, error));
    arena_release(&arena);
    return ok;
}

/* Spaces take turns, so they share the budget evenly, and others get what a small one leaves. */
static bool fill(struct search_round *round, struct round_budget budget, struct error *error) {
    const struct spaces *spaces = &round->search->spaces;
    bool found;
    /* One case stands for a space that has no device, and costs nothing. */
    for (size_t i = 0; i < spaces->all.count; i++) {
        if (space_has_device(&spaces->all.items[i]))
            continue;
        budget.quotas[i].cases = 0;
        if (!round->rankings[i].tried && !choose_case(round, i, &found, error))
            return false;
    }
    for (size_t before = SIZE_MAX; budget.total < before;) {
        before = budget.total;
        for (size_t i = 0; budget.total && i < spaces->all.count; i++) {
            if (!budget.quotas[i].cases)
                continue;
            if (!choose_case(round, i, &found, error))
                return false;
            budget.quotas[i].cases = found ? budget.quotas[i].cases - 1 : 0;
            budget.total -= found;
        }
    }
    return true;
}

/* Journal entries move the rows, so the rankings point only to their places. */
static void rank_spaces(struct search_round *round, const struct quota *quotas) {
    size_t count = round->search->spaces.all.count;
    round->ranked = arena_new(&round->arena, count, sizeof *round->ranked);
    for (size_t i = 0; i < count; i++)
        if (!quotas[i].is_random)
            EACH(row, round->rankings[i].timed)
                LIST_ADD(&round->arena, round->ranked[i],
                         (*row)->summary.coordinates->positions.items);
}

bool round_choose(struct search *search, struct journal *journal, size_t settled,
                  struct error *error) {
    const struct results *results = journal->results;
    struct search_round round = {
        .search = search,
        journal,
        settled ? results->rows.items[settled - 1].summary.coordinates->round + 1 : 1,
    };
    for (size_t i = 0; i < settled; i++)
        hash_index_add(&round.tried, results->rows.items[i].summary.id, 0);
    round.rankings = rankings_of(search, results, settled, &round.arena);
    struct round_budget budget =
        round_budget_of(search, round.rankings, results->search.spent_s, &round.arena);
    rank_spaces(&round, budget.quotas);
    bool ok = fill(&round, budget, error);
    hash_index_release(&round.tried);
    arena_release(&round.arena);
    return ok;
}
