/* Ranks each space's cases by their screenings. */
#pragma once

#include "search/search.h"

enum { MAX_FINALISTS = 5 }; /* of a space, besides the cases of `always` */

struct ranking {
    size_t tried;
    LIST(const struct row *) ranked; /* the least costly first */
};

/* One ranking for each space, from the first `row_count` rows of derived results. */
struct ranking *rankings_of(const struct search *search, const struct results *results,
                            size_t row_count, struct arena *arena);
