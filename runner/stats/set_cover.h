/* Finds the fewest options such that each of some needs has one of its own among them. */
#pragma once

#include "base/memory.h"

/* Each need lists the options that meet it, at least one and the preferred first. Sets `is_chosen`
 * for each option. The search is exact, but has a limit. At that limit it returns false, with the
 * best choice so far. */
bool set_cover(const index_list *needs, size_t need_count, size_t option_count, bool *is_chosen);
