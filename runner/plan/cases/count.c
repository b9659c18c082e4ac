/* Axes that no condition and no range ties together multiply. So each group of tied axes is counted
 * by itself, and only a group that is too large for that is left to probes. */
#include "plan/cases/count.h"

#include <math.h>
#include <string.h>

enum { SOON_COUNTED = 1 << 20, COUNTING = 1 << 23, MAX_PROBES = 1 << 22 }; /* efforts */

static const double NEAR = 0.8; /* of a limit */

/* Puts the levels that have a member in `set`, and all that are in their groups, in one group. */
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

/* For each level, the one that stands for its group. --only may tie any. */
static const size_t *find_groups(struct case_iterator *iterator, bool *set) {
    const struct target *target = &iterator->branch->target;
    const struct symbols *symbols = &target->symbols;
    size_t *groups = arena_new(&iterator->arena, iterator->cursors.count, sizeof *groups);
    for (size_t i = 0; !iterator->plan->only && i < iterator->cursors.count; i++)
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

/* The product of the groups' cases; exact, if each could be counted. */
static bool multiply_groups(struct case_iterator *iterator, struct case_count *whole) {
    struct error unused; /* another group may guard against it; if not, counting reports it */
    const struct symbols *symbols = &iterator->branch->target.symbols;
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
    if (!case_count_estimate(iterator, FEW_PROBES, size, error))
        return false;
    struct case_count product;
    if (size->is_exact || size->least_cases > most_cases || size->combinations < SOON_COUNTED ||
        !multiply_groups(iterator, &product))
        return true;
    bool is_in_doubt = !product.is_exact && product.cases > NEAR * most_cases;
    bool ok = product.least_cases > most_cases ||
              (!is_in_doubt && size->combinations < NEAR * most_combinations) ||
              case_count_estimate(iterator, MAX_PROBES, size, error);
    size->least_cases = fmax(size->least_cases, product.least_cases);
    return ok;
}
