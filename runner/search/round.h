/* Chooses the cases of one round: how many the budgets allow, and which the strategy proposes. */
#pragma once

#include "search/search.h"

/* Chooses the round that follows the first `settled` rows. The step and the plan get those of its
 * cases that `results` lacks. A round is empty once a budget is spent, or every case is tried. */
void round_choose(struct search *search, const struct results *results, size_t settled,
                  struct search_step *step);
