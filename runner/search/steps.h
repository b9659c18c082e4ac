/* The steps of a search, and what they share. Private to search/. */
#pragma once

#include "search/search.h"

enum { MAX_FINALISTS = 5 }; /* of a space */

/* How a space stands after some of the run's rows. */
struct ranking {
    size_t tried;
    LIST(const struct row *) timed; /* fastest first, as they were screened */
};

/* One for each space. */
struct ranking *rankings_of(const struct search *search, const struct results *results,
                            size_t row_count, struct arena *arena);

static inline double screened_us(const struct row *row) {
    return row->restarts.items[0].median_us;
}

struct quota {
    size_t cases;
    bool is_random; /* they are to be drawn at random */
};

/* The most cases of the next round: in each space, and in all. */
struct round_budget {
    struct quota *quotas;
    size_t total;
};

struct round_budget round_budget_of(const struct search *search, const struct ranking *rankings,
                                    double spent_s, struct arena *arena);

/* Chooses the round that follows the first `settled` rows, and adds what the journal lacks of it.
 * It is empty once a budget is spent, or every case is tried. */
bool round_choose(struct search *search, struct journal *journal, size_t settled,
                  struct error *error);
bool finals_advance(const struct search *search, struct journal *journal, bool *has_advanced,
                    struct error *error);
