#include "search/round.h"

#include <math.h>
#include <string.h>

#include "plan/describe.h"
#include "search/ranking.h"
#include "search/strategy.h"

static const struct search_strategy *const strategies[STRATEGY_COUNT] = {
    [STRATEGY_RANDOM] = &strategy_random,
    [STRATEGY_LOCAL] = &strategy_local,
};

/* A space's part of a round. */
struct quota {
    size_t cases; /* at most */
    const struct search_strategy *strategy;
};

struct round_budget {
    struct quota *quotas; /* by space */
    size_t total;         /* the most cases in all spaces */
};

/* A round costs a fresh process and keeps a pool of compilers busy, which calls for large rounds.
 * But a strategy learns only between rounds. Their sizes must not depend on the machine, or a seed
 * would not give the same search everywhere. */
static const double MIN_ROUND = 4, USUAL_ROUND = 16, ROUNDS = 12;
static const double OPENING = 2;      /* the first cases are random, for this many usual rounds */
static const double GROWTH = 1.0 / 8; /* a round is at least this share of the cases tried */

/* `share` is what the space may expect of the whole budget of cases. */
static struct quota quota_of(const struct search_terms *terms, double share, double tried) {
    const struct search_strategy *strategy = strategies[terms->strategy];
    double usual = fmin(fmax(floor(share / ROUNDS), MIN_ROUND), USUAL_ROUND);
    double size = fmax(fmax(usual, floor(GROWTH * tried)), OPENING * usual - tried);
    if (isfinite(terms->time_s))
        size = fmin(size, fmax(3 * tried, 2)); /* until it is known how long a case takes */
    else if (!strategy->reads_times)
        size = (double)terms->cases;
    return (struct quota){(size_t)size, strategy->reads_times && tried < OPENING * usual
                                            ? &strategy_random
                                            : strategy};
}

static double finals_s(const struct search *search, const struct ranking *rankings) {
    const struct measure_options *measuring = &search->plan->experiment->measuring;
    double launch_s = 0, launches = 1.0 + measuring->warmup + measuring->repetitions;
    for (size_t i = 0; i < search->spaces.all.count; i++)
        launch_s += rankings[i].timed.count ? screened_us(rankings[i].timed.items[0]) / 1e6 : 0;
    return measuring->restarts * (fmax(measuring->spacing_s, MAX_FINALISTS * launches * launch_s) +
                                  fmax(measuring->spacing_s, launches * launch_s));
}

/* Up to half of the time is kept for the finals. */
static double cases_in_time(const struct search *search, const struct ranking *rankings,
                            double tried, double spent_s) {
    double time_s = search->plan->experiment->measuring.search.time_s;
    double left_s = time_s - fmin(finals_s(search, rankings), time_s / 2) - spent_s;
    return tried && spent_s ? fmax(ceil(left_s / spent_s * tried), 0) : INFINITY;
}

static struct round_budget round_budget_of(const struct search *search,
                                           const struct ranking *rankings, double spent_s,
                                           struct arena *arena) {
    const struct search_terms *terms = &search->plan->experiment->measuring.search;
    const struct space *spaces = search->spaces.all.items;
    size_t count = search->spaces.all.count;
    double tried = 0, open = 0, measurable = 0;
    for (size_t i = 0; i < count; i++) {
        if (!space_has_device(&spaces[i]))
            continue;
        measurable++;
        tried += (double)rankings[i].tried;
        open += space_has_more(&spaces[i], rankings[i].tried ? rankings[i].tried : 1);
    }
    double left = fmax((double)terms->cases, measurable) - tried;
    double total =
        fmin(fmin(left, cases_in_time(search, rankings, tried, spent_s)), MAX_CASES - tried);
    struct round_budget budget = {arena_new(arena, count, sizeof(struct quota)),
                                  (size_t)fmax(total, 0)};
    for (size_t i = 0; i < count; i++) {
        double own = (double)rankings[i].tried;
        budget.quotas[i] = quota_of(terms, own + left / fmax(open, 1), own);
    }
    return budget;
}

enum { MAX_MISTAKES = 100 }; /* in a row, before a space is left for this round */

struct search_round {
    struct search *search;
    const struct results *results;
    struct search_step *step;
    unsigned number;
    struct hash_index tried;
    struct ranking *rankings;         /* by space */
    struct search_history *histories; /* by space */
    struct round_budget budget;
};

/* Finds a case of the space that meets the baseline's condition, if there is one. */
static bool propose_baseline(const struct plan *plan, const struct space *space, uint64_t seed,
                             uint64_t *positions, bool *found, struct error *error) {
    space->iterator->only = plan->baseline;
    bool ok = case_iterator_may_have_cases(space->iterator, found, error) &&
              (!*found || space_draw(space, seed, NULL, found, error));
    space->iterator->only = plan->only;
    space_positions(space, positions);
    return ok;
}

/* Adds the case that the strategy proposes, if it finds one. Fails for a mistake in the file. */
static bool add_proposal(struct search_round *round, size_t index, uint64_t seed, bool *found,
                         struct error *error) {
    const struct space *space = &round->search->spaces.all.items[index];
    const struct search_strategy *strategy = round->budget.quotas[index].strategy;
    struct bound_case *bound = &space->iterator->current;
    struct arena *arena = &round->step->arena;
    size_t axes = space->iterator->cursors.count;
    uint64_t *positions = arena_new(arena, axes, sizeof *positions);
    struct case_summary summary;
    const struct plan *plan = round->search->plan;
    *found = false;
    if ((plan->baseline && !round->rankings[index].tried &&
         !propose_baseline(plan, space, seed, positions, found, error)) ||
        (!*found &&
         !strategy->propose(space, &round->histories[index], seed, positions, found, error)) ||
        (*found && !space_go(space, positions, &round->tried, found, error)) ||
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
    space_positions(space, positions); /* the strategy's may lie past the end of an axis */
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
    round->step->note = arena_format(
        &round->step->arena,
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
        if (add_proposal(round, index, seed, &found, &mistake)) {
            *tried += found;
            return found;
        }
        note_mistake(round, &mistake);
    }
    return false;
}

/* Spaces take turns, so they share the budget evenly, and others get what a small one leaves. */
static void fill(struct search_round *round) {
    const struct spaces *spaces = &round->search->spaces;
    struct round_budget *budget = &round->budget;
    /* One case stands for a space that has no device, and costs nothing. */
    for (size_t i = 0; i < spaces->all.count; i++) {
        if (space_has_device(&spaces->all.items[i]))
            continue;
        budget->quotas[i].cases = 0;
        if (!round->rankings[i].tried)
            choose_case(round, i);
    }
    for (size_t before = SIZE_MAX; budget->total < before;) {
        before = budget->total;
        for (size_t i = 0; budget->total && i < spaces->all.count; i++) {
            bool found = budget->quotas[i].cases && choose_case(round, i);
            budget->quotas[i].cases = found ? budget->quotas[i].cases - 1 : 0;
            budget->total -= found;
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
        .histories = arena_new(arena, count, sizeof *round.histories)};
    round.budget = round_budget_of(search, round.rankings, results->search.spent_s, arena);
    for (size_t i = 0; i < settled; i++)
        hash_index_add(&round.tried, results->rows.items[i].summary.id, 0);
    for (size_t i = 0; i < count; i++) {
        round.histories[i].tried = &round.tried;
        EACH(row, round.rankings[i].timed)
            LIST_ADD(arena, round.histories[i].timed,
                     (struct timed_case){(*row)->summary.coordinates->positions.items,
                                         screened_us(*row)});
    }
    fill(&round);
    hash_index_release(&round.tried);
}
