#include "plan/cases/extent.h"

#include <math.h>

static const double SURE = 5;    /* standard errors */
static const double UNSEEN = 20; /* a share of this over the number of probes may escape them all */
static const double WHOLE_UP_TO = 0x1p53; /* in a double */

/* Then every probe finds a case, and has the same weight. */
static bool is_plain_product(const struct case_iterator *iterator) {
    EACH(cursor, iterator->cursors)
        if (!cursor->is_skipped &&
            (!cursor->is_fixed || cursor->rows.may_repeat || cursor->has_duplicates))
            return false;
    for (size_t i = 0; i < iterator->branch->target.conditions.count; i++)
        if (!iterator->ignores_condition[i])
            return false;
    return !iterator->plan->only;
}

/* Of one case, through axes that matter only to `where`. A probe cannot tell them apart. */
static double most_duplicates(const struct case_iterator *iterator) {
    double most = 1;
    EACH(cursor, iterator->cursors)
        if (!cursor->is_skipped &&
            (cursor->has_duplicates || (cursor->is_filter_only && !cursor->is_exhaustive)))
            most *= cursor->is_fixed ? (double)cursor->rows.count : INFINITY;
    return most;
}

static double least_mean(struct weighted_count tally, double probes) {
    double mean = tally.weights / probes, variance = tally.squares / probes - mean * mean;
    return fmax(mean * (1 - UNSEEN / probes) - SURE * sqrt(fmax(variance, 0) / probes), 0);
}

bool case_count_estimate(struct case_iterator *iterator, uint64_t effort, struct case_count *size,
                         struct error *error) {
    bool is_plain = is_plain_product(iterator);
    if (!case_iterator_run(
            iterator, (struct iterate_options){ITERATE_PROBING, .effort = is_plain ? 1 : effort},
            error))
        return false;
    double probes = (double)iterator->probes;
    double cases = iterator->cases.weights / probes, combinations = iterator->ends.weights / probes;
    *size = (struct case_count){
        cases,
        combinations,
        is_plain ? cases : least_mean(iterator->cases, probes),
        is_plain ? combinations : least_mean(iterator->ends, probes),
        is_plain && cases <= WHOLE_UP_TO,
    };
    size->least_cases /= most_duplicates(iterator);
    return true;
}

bool case_count_find(struct case_iterator *iterator, uint64_t effort, struct case_count *size,
                     struct error *error) {
    if (!case_count_estimate(iterator, FEW_PROBES, size, error))
        return false;
    if (!size->is_exact && size->combinations < (double)effort) {
        if (!case_iterator_run(
                iterator, (struct iterate_options){ITERATE_IN_ORDER, .effort = 2 * effort}, error))
            return false;
        double cases = iterator->cases.weights, combinations = iterator->ends.weights;
        *size = (struct case_count){cases, combinations, cases, combinations, !iterator->is_over};
    }
    return size->is_exact ||
           case_count_estimate(iterator, effort < MANY_PROBES ? effort : MANY_PROBES, size, error);
}
