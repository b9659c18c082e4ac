/* Chooses each space's finalists and its winner. The best of many screenings was probably also
 * lucky. So a few cases are measured in full, and the best of those is measured again. A reported
 * time never comes from the restarts that selected its case. */
#pragma once

#include "search/search.h"

/* Adds the next finalists to the step or, once all are measured, the winners. */
void finals_choose(const struct search *search, const struct results *results,
                   struct search_step *step);
