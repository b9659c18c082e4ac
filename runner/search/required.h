/* Finds the cases that a search tries whatever its strategy proposes: all that meet `always`, and
 * one in each space that meets the baseline's condition. */
#pragma once

#include "search/search.h"

/* Fills each space's `required`, and the search's set of the cases of `always`. */
bool required_find(struct search *search, struct error *error);
