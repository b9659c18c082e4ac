/* The size of a round. Each costs a fresh process and keeps a pool of compilers busy, which calls
 * for large ones; but `local` learns only between them. They must not depend on the machine, or a
 * seed would not give the same search everywhere. */
#include <math.h>

#include "search/steps.h"

static const double SMALLEST_ROUND = 4, USUAL_ROUND = 16, ROUNDS = 12;
static const double OPENING = 2;      /* rounds' worth of cases, drawn at random */
static const double GROWTH = 1.0 / 8; /* so that a long search has few rounds */

/* `share` is what the space may expect of the whole budget of cases. */
static struct quota quota_of(const struct search_terms *terms, double share, double tried) {
    double usual = fmin(fmax(floor(share / ROUNDS), SMALLEST_ROUND), USUAL_ROUND);
    double size = fmax(fmax(usual, floor(GROWTH * tried)), OPENING * usual - tried);
    if (isfinite(terms->time_s))
        size = fmin(size, fmax(3 * tried, 2)); /* until it is known how long a case takes */
    else if (terms->strategy == STRATEGY_RANDOM)
        size = (double)terms->cases;
    return (struct quota){(size_t)size,
                          terms->strategy == STRATEGY_RANDOM || tried < OPENING * usual};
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

struct round_budget round_budget_of(const struct search *search, const struct ranking *rankings,
                                    double spent_s, struct arena *arena) {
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
