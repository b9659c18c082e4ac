/* Describes cases by numbers that a model of their times can use. */
#pragma once

#include "search/space.h"
#include "stats/gaussian_process.h"

/* Features that are equal in all the cases are left out. */
struct gp_points features_of(const struct space *space, position_list cases, struct arena *arena);
