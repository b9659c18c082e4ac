#include "search/budget.h"

#include <math.h>

#include "search/strategy.h"

/* A round costs a fresh process and keeps a pool of compilers busy, which calls for large rounds.
 * But a strategy learns only between rounds. Their sizes must not depend on the machine, or a seed
 * would not give the same search everywhere. */
static const double MIN_ROUND = 4, USUAL_ROUND = MAX_LEADERS, ROUNDS = 12;
static const double OPENING = 2;      /* in usual rounds */
static const double GROWTH = 1.0 / 8; /* a round is at least this share of the cases tried */

static const struct measure_options *measuring_of(const struct search *search) {
    return &search->plan->experiment->measuring;
}

/* `share` is what the space may expect of the whole budget of cases. */
static struct quota quota_of(const struct search *search, double share, double tried) {
    double usual = fmin(fmax(floor(share / ROUNDS), MIN_ROUND), USUAL_ROUND);
    double size = fmax(fmax(usual, floor(GROWTH * tried)), OPENING * usual - tried);
    if (!strategies[search->strategy]->reads_times)
        size = MAX_CASES;
    if (isfinite(measuring_of(search)->search.time_s))
        size = fmin(size, fmax(3 * tried, 2)); /* until it is known how long a case takes */
    return (struct quota){(size_t)size, (size_t)(OPENING * usual)};
}

/* The time of one restart of the best `count` cases of each space, by their screenings. */
static double restart_s(const struct search *search, const struct ranking *rankings, size_t count) {
    double sum_ms = 0;
    for (size_t i = 0; i < search->spaces.all.count; i++)
        EACH(row, rankings[i].ranked)
            if ((size_t)(row - rankings[i].ranked.items) < count || search_requires(search, *row))
                sum_ms += fmax((*row)->metrics[METRIC_ELAPSED_MS], 0);
    return sum_ms / 1e3;
}

/* Finals and a confirmation, with at least `spacing_s` for each restart. */
static double finals_s(const struct search *search, const struct ranking *rankings,
                       size_t finalists, double spacing_s) {
    return measuring_of(search)->restarts *
           ((finalists ? fmax(spacing_s, restart_s(search, rankings, finalists)) : 0) +
            fmax(spacing_s, restart_s(search, rankings, 1)));
}

/* A little time is left for the report, and for errors in the forecasts. */
static double left_s(const struct search *search, const struct results *results) {
    static const double USABLE_SHARE = 0.95;
    return USABLE_SHARE * measuring_of(search)->search.time_s - results->search.spent_s;
}

/* Up to half of the time is kept for the finals, or more if the confirmation alone needs it. */
static double screening_left_s(const struct search *search, const struct results *results,
                               const struct ranking *rankings) {
    const struct measure_options *measuring = measuring_of(search);
    double in_full_s = finals_s(search, rankings, MAX_FINALISTS, measuring->spacing_s);
    return left_s(search, results) -
           fmax(fmin(in_full_s, measuring->search.time_s / 2), finals_s(search, rankings, 0, 0));
}

double search_screening_left_s(const struct search *search, const struct results *results) {
    struct arena arena = {0};
    double seconds = screening_left_s(search, results,
                                      rankings_of(search, results, results->rows.count, &arena));
    arena_release(&arena);
    return seconds;
}

double search_spacing_s(const struct search *search, const struct results *results,
                        const struct row *row) {
    const struct measure_options *measuring = measuring_of(search);
    double restarts = (row->is_selected ? 1.0 : 2.0) * measuring->restarts;
    return fmin(measuring->spacing_s,
                fmax(left_s(search, results), 0) / fmax(restarts - row_restarts_in_stage(row), 1));
}

size_t budget_finalists(const struct search *search, const struct results *results,
                        const struct ranking *rankings) {
    size_t count = MAX_FINALISTS;
    while (count > 1 && finals_s(search, rankings, count, 0) > left_s(search, results))
        count--;
    return count > 1 ? count : 0;
}

struct round_budget budget_of_round(const struct search *search, const struct results *results,
                                    const struct ranking *rankings, struct arena *arena) {
    const struct space *spaces = search->spaces.all.items;
    size_t count = search->spaces.all.count;
    double tried = 0, open = 0, measurable = 0, spent_s = results->search.spent_s;
    for (size_t i = 0; i < count; i++) {
        if (!space_has_device(&spaces[i]))
            continue;
        measurable++;
        tried += (double)rankings[i].tried;
        open += space_has_more(&spaces[i], rankings[i].tried ? rankings[i].tried : 1);
    }
    double left = fmax((double)measuring_of(search)->search.cases, measurable) - tried;
    double total = fmin(left, MAX_CASES - tried);
    if (tried && spent_s)
        total = fmin(total, ceil(screening_left_s(search, results, rankings) / spent_s * tried));
    struct round_budget budget = {arena_new(arena, count, sizeof(struct quota)),
                                  (size_t)fmax(total, 0)};
    for (size_t i = 0; i < count; i++) {
        double own = (double)rankings[i].tried;
        budget.quotas[i] = quota_of(search, own + left / fmax(open, 1), own);
    }
    return budget;
}
