/* Axes that no condition and no range ties together multiply. So each group of tied axes is counted
 * by itself, and only a group that is too large for that is left to probes. */
#include "plan/cases/count.h"

#include <math.h>
#include <string.h>

enum { SOON_COUNTED = 1 << 20, COUNTING = 1 << 23, MOST_PROBES = 1 << 22 }; /* efforts */

static const double NEAR = 0.8; /* of a limit */

/* Puts the levels that have a member in `set`, and all that are in their groups, in one group. */
static void tie(const struct walk *walk, const bool *set, size_t *groups) {
    size_t count = walk->levels.count, joint = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        if (!level_is_in(&walk->levels.items[i], set))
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
static const size_t *find_groups(struct walk *walk, bool *set) {
    const struct family *family = &walk->branch->family;
    const struct symbols *symbols = &family->symbols;
    size_t *groups = arena_new(&walk->arena, walk->levels.count, sizeof *groups);
    for (size_t i = 0; !walk->plan->only && i < walk->levels.count; i++)
        groups[i] = i;
    EACH(level, walk->levels) {
        emptied(set, symbols);
        EACH(member, level->axis->members)
            symbols_mark(symbols, *member, set);
        tie(walk, set, groups);
    }
    EACH(condition, family->conditions) {
        symbols_mark_expr(symbols, condition->expr, emptied(set, symbols));
        tie(walk, set, groups);
    }
    return groups;
}

/* The product of the groups' cases; exact, if each could be counted. */
static bool multiply_groups(struct walk *walk, struct extent *whole) {
    struct error unused; /* another group may guard against it; if not, counting reports it */
    const struct symbols *symbols = &walk->branch->family.symbols;
    bool *set = arena_new(&walk->arena, symbols->all.count, sizeof *set), ok = true;
    const size_t *groups = find_groups(walk, set);
    *whole = (struct extent){.cases = 1, .least_cases = 1, .is_exact = true};
    for (size_t group = 0; ok && group < walk->levels.count; group++) {
        if (groups[group] != group)
            continue;
        emptied(set, symbols);
        for (size_t i = 0; i < walk->levels.count; i++)
            set[walk->levels.items[i].axis->members.items[0]] = groups[i] == group;
        walk_skip(walk, set);
        struct extent part = {0};
        ok = extent_find(walk, COUNTING, &part, &unused);
        whole->cases *= part.cases;
        whole->least_cases *= part.least_cases;
        whole->is_exact &= part.is_exact;
    }
    walk_skip(walk, NULL);
    return ok;
}

bool census_take(struct walk *walk, double most_cases, double most_combinations,
                 struct extent *extent, struct error *error) {
    if (!extent_estimate(walk, FEW_PROBES, extent, error))
        return false;
    struct extent product;
    if (extent->is_exact || extent->least_cases > most_cases ||
        extent->combinations < SOON_COUNTED || !multiply_groups(walk, &product))
        return true;
    bool is_in_doubt = !product.is_exact && product.cases > NEAR * most_cases;
    bool ok = product.least_cases > most_cases ||
              (!is_in_doubt && extent->combinations < NEAR * most_combinations) ||
              extent_estimate(walk, MOST_PROBES, extent, error);
    extent->least_cases = fmax(extent->least_cases, product.least_cases);
    return ok;
}
