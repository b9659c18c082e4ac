/* Counts an iterator's cases, or estimates them where there are too many to count. */
#pragma once

#include "plan/cases/iterator.h"

struct case_count {
    double cases, combinations;             /* counting goes through the combinations */
    double least_cases, least_combinations; /* lower bounds that are nearly certain */
    bool is_exact;
};

/* Few probes give a rough estimate. Many are good to a few percent, in about 0.2 s. */
enum { FEW_PROBES = 256, MANY_PROBES = 1 << 19 };

/* Counts, or estimates if that would take more than `effort` combinations. */
bool case_count_find(struct case_iterator *iterator, uint64_t effort, struct case_count *size,
                     struct error *error);

/* Estimates well enough to tell whether a limit is passed, in about a second where counting might
 * take a minute. The nearer the estimate is to a limit, the more effort goes into it. */
bool case_count_near_limits(struct case_iterator *iterator, double most_cases,
                            double most_combinations, struct case_count *size, struct error *error);
