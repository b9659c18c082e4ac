#include "plan/cases/extent.h"

#include <math.h>

static const double SURE = 5;    /* standard errors */
static const double UNSEEN = 20; /* a share of this over the number of probes may escape them all */
static const double WHOLE_UP_TO = 0x1p53; /* in a double */

/* Then every probe finds a case, and has the same weight. */
static bool is_plain_product(const struct walk *walk) {
    EACH(level, walk->levels)
        if (!level->is_skipped && (!level->is_fixed || level->rows.may_repeat || level->has_twins))
            return false;
    for (size_t i = 0; i < walk->branch->family.conditions.count; i++)
        if (!walk->ignores_condition[i])
            return false;
    return !walk->plan->only;
}

/* Of one case, through axes that matter only to `where`. A probe cannot tell them apart. */
static double most_duplicates(const struct walk *walk) {
    double most = 1;
    EACH(level, walk->levels)
        if (!level->is_skipped && (level->has_twins || (level->is_witness && !level->is_combed)))
            most *= level->is_fixed ? (double)level->rows.count : INFINITY;
    return most;
}

static double least_mean(struct tally tally, double probes) {
    double mean = tally.weights / probes, variance = tally.squares / probes - mean * mean;
    return fmax(mean * (1 - UNSEEN / probes) - SURE * sqrt(fmax(variance, 0) / probes), 0);
}

bool extent_estimate(struct walk *walk, uint64_t effort, struct extent *extent,
                     struct error *error) {
    bool is_plain = is_plain_product(walk);
    if (!walk_run(walk, (struct tour){WALK_PROBING, .effort = is_plain ? 1 : effort}, error))
        return false;
    double probes = (double)walk->probes;
    double cases = walk->cases.weights / probes, combinations = walk->ends.weights / probes;
    *extent = (struct extent){
        cases,
        combinations,
        is_plain ? cases : least_mean(walk->cases, probes),
        is_plain ? combinations : least_mean(walk->ends, probes),
        is_plain && cases <= WHOLE_UP_TO,
    };
    extent->least_cases /= most_duplicates(walk);
    return true;
}

bool extent_find(struct walk *walk, uint64_t effort, struct extent *extent, struct error *error) {
    if (!extent_estimate(walk, FEW_PROBES, extent, error))
        return false;
    if (!extent->is_exact && extent->combinations < (double)effort) {
        if (!walk_run(walk, (struct tour){WALK_IN_ORDER, .effort = 2 * effort}, error))
            return false;
        double cases = walk->cases.weights, combinations = walk->ends.weights;
        *extent = (struct extent){cases, combinations, cases, combinations, !walk->is_over};
    }
    return extent->is_exact ||
           extent_estimate(walk, effort < MANY_PROBES ? effort : MANY_PROBES, extent, error);
}
