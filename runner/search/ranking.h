/* Ranks each space's cases by their screening times, and chooses its finalists and its winner. */
#pragma once

#include "search/search.h"

enum { MAX_FINALISTS = 5 }; /* of a space */

struct ranking {
    size_t tried;
    LIST(const struct row *) timed; /* fastest first, as they were screened */
};

/* One ranking for each space, from the first `row_count` rows. */
struct ranking *rankings_of(const struct search *search, const struct results *results,
                            size_t row_count, struct arena *arena);

static inline double screened_us(const struct row *row) {
    return row->restarts.items[0].median_us;
}

/* Adds the next finalists to the step or, once all are measured, the winners. The fastest of many
 * screenings was probably also lucky. So a few cases are measured in full, and the fastest of those
 * is measured again. A reported time never comes from the restarts that selected its case. */
void finals_choose(const struct search *search, const struct results *results,
                   struct search_step *step);
