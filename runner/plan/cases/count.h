/* Whether a walk is past a limit, in about a second where counting might take a minute. */
#pragma once

#include "plan/cases/extent.h"

/* Works harder on the extent, the nearer it is to one of the limits. */
bool case_count_near_limits(struct case_iterator *iterator, double most_cases,
                            double most_combinations, struct case_count *size, struct error *error);
