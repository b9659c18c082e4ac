/* For `from`: carries the best cases of an earlier run over to a search's spaces. */
#pragma once

#include "search/search.h"

/* Reads the journal at `path`, and fills each space's `leaders`. */
bool earlier_find_leaders(struct search *search, const char *path, struct error *error);
