#include "plan/cases/count.h"

#include <math.h>
#include <string.h>

static const double SURE = 5;    /* standard errors between an estimate and its lower bound */
static const double UNSEEN = 20; /* the probes may all miss a share of UNSEEN / probes */
static const double WHOLE_UP_TO = 0x1p53; /* a double counts exactly up to this */

/* In a plain product every probe finds a case, and has the same weight. */
static bool is_plain_product(const struct case_iterator *iterator) {
    EACH(cursor, iterator->cursors)
        if (!cursor->is_skipped &&
            (!cursor->is_fixed || cursor->rows.may_repeat || cursor->has_duplicates))
            return false;
    for (size_t i = 0; i < iterator->current.target->conditions.count; i++)
        if (!iterator->ignores_condition[i])
            return false;
    return !iterator->only;
}

/* The most combinations that can give one case. A probe cannot tell them apart. */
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

/* Estimates from random probes, by Knuth's method for the size of a search tree. */
static bool estimate(struct case_iterator *iterator, uint64_t effort, struct case_count *size,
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
    if (!estimate(iterator, FEW_PROBES, size, error))
        return false;
    if (!size->is_exact && size->combinations < (double)effort) {
        if (!case_iterator_run(
                iterator, (struct iterate_options){ITERATE_IN_ORDER, .effort = 2 * effort}, error))
            return false;
        double cases = iterator->cases.weights, combinations = iterator->ends.weights;
        *size = (struct case_count){cases, combinations, cases, combinations, !iterator->is_over};
    }
    return size->is_exact ||
           estimate(iterator, effort < MANY_PROBES ? effort : MANY_PROBES, size, error);
}

enum { SOON_COUNTED = 1 << 20, COUNTING = 1 << 23, MAX_PROBES = 1 << 22 }; /* combinations */

static const double NEAR = 0.8; /* a count above this share of a limit gets more probes */

/* Joins the groups of all axes that have a member in `set`. */
static void tie(const struct case_iterator *iterator, const bool *set, size_t *groups) {
    size_t count = iterator->cursors.count, joint = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        if (!cursor_is_in(&iterator->cursors.items[i], set))
            continue;
        size_t old = groups[i];
        joint = joint == SIZE_MAX ? old : joint;
        for (size_t j = 0; old != joint && j < count; j++)
            groups[j] = groups[j] == old ? joint : groups[j];
    }
}

static bool *emptied(bool *set, const struct symbols *symbols) {
    return memset(set, false, symbols->all.count * sizeof *set);
}

/* Gives each axis the position of one axis of its group. --only may tie any axes together. */
static const size_t *find_groups(struct case_iterator *iterator, bool *set) {
    const struct target *target = iterator->current.target;
    const struct symbols *symbols = &target->symbols;
    size_t *groups = arena_new(&iterator->arena, iterator->cursors.count, sizeof *groups);
    for (size_t i = 0; !iterator->only && i < iterator->cursors.count; i++)
        groups[i] = i;
    EACH(cursor, iterator->cursors) {
        emptied(set, symbols);
        EACH(member, cursor->axis->members)
            symbols_mark(symbols, *member, set);
        tie(iterator, set, groups);
    }
    EACH(condition, target->conditions) {
        symbols_mark_expr(symbols, condition->expr, emptied(set, symbols));
        tie(iterator, set, groups);
    }
    return groups;
}

/* Axes that no condition and no range ties together multiply. So each group of tied axes is counted
 * by itself. The product is exact if each group could be counted. */
static bool multiply_groups(struct case_iterator *iterator, struct case_count *whole) {
    struct error unused; /* another group may guard against it; if not, counting reports it */
    const struct symbols *symbols = &iterator->current.target->symbols;
    bool *set = arena_new(&iterator->arena, symbols->all.count, sizeof *set), ok = true;
    const size_t *groups = find_groups(iterator, set);
    *whole = (struct case_count){.cases = 1, .least_cases = 1, .is_exact = true};
    for (size_t group = 0; ok && group < iterator->cursors.count; group++) {
        if (groups[group] != group)
            continue;
        emptied(set, symbols);
        for (size_t i = 0; i < iterator->cursors.count; i++)
            set[iterator->cursors.items[i].axis->members.items[0]] = groups[i] == group;
        case_iterator_skip(iterator, set);
        struct case_count part = {0};
        ok = case_count_find(iterator, COUNTING, &part, &unused);
        whole->cases *= part.cases;
        whole->least_cases *= part.least_cases;
        whole->is_exact &= part.is_exact;
    }
    case_iterator_skip(iterator, NULL);
    return ok;
}

bool case_count_near_limits(struct case_iterator *iterator, double most_cases,
                            double most_combinations, struct case_count *size,
                            struct error *error) {
    if (!estimate(iterator, FEW_PROBES, size, error))
        return false;
    struct case_count product;
    if (size->is_exact || size->least_cases > most_cases || size->combinations < SOON_COUNTED ||
        !multiply_groups(iterator, &product))
        return true;
    bool is_in_doubt = !product.is_exact && product.cases > NEAR * most_cases;
    bool ok = product.least_cases > most_cases ||
              (!is_in_doubt && size->combinations < NEAR * most_combinations) ||
              estimate(iterator, MAX_PROBES, size, error);
    size->least_cases = fmax(size->least_cases, product.least_cases);
    return ok;
}
