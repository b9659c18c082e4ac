/* Whether a walk is past a limit, in about a second where counting might take a minute. */
#pragma once

#include "plan/cases/extent.h"

/* Works harder on the extent, the nearer it is to one of the limits. */
bool census_take(struct walk *walk, double most_cases, double most_combinations,
                 struct extent *extent, struct error *error);
