/* How many cases a walk has, where there may be too many to count. */
#pragma once

#include "plan/cases/iterator.h"

struct case_count {
    double cases, combinations;             /* the latter are what counting has to go through */
    double least_cases, least_combinations; /* beyond reasonable doubt */
    bool is_exact;
};

/* For a first idea, and for one that is good to a few percent in about 0.2 s. */
enum { FEW_PROBES = 256, MANY_PROBES = 1 << 19 };

/* Counts, or estimates if that would take more than `effort` combinations. */
bool case_count_find(struct case_iterator *iterator, uint64_t effort, struct case_count *size,
                     struct error *error);

/* Whether the cases or combinations are past a limit, in about a second where counting might take a
 * minute. The nearer the estimate is to a limit, the more effort goes into it. */
bool case_count_near_limits(struct case_iterator *iterator, double most_cases,
                            double most_combinations, struct case_count *size, struct error *error);
