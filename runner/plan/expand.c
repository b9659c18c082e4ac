/* Goes through a plan's branches, and keeps or counts the cases that are selected. */

#include "plan/cases/count.h"
#include "plan/describe.h"

enum { CHECKED_WHEN_COUNTING = 1000 };

static const uint64_t MOST_COMBINATIONS = 1000000000;

struct listing {
    struct plan *plan;
    bool keeps;
    size_t count, count_before_branch;
    double least_cases;
};

static bool too_many(const struct walk *walk, const char *what, struct error *error) {
    const struct level *widest = NULL;
    EACH(level, walk->levels)
        widest = widest && widest->rows.count >= level->rows.count ? widest : level;
    error_at(error, widest ? widest->axis->at : walk->plan->experiment->root->at,
             "the axes give over %s, the limit for a sweep", what);
    return error_hint(error, "narrow them, or try only some cases, as in "
                             "search: {strategy: local, cases: 200}");
}

static bool too_many_cases(const struct walk *walk, struct error *error) {
    return too_many(walk, "10 million cases", error);
}

static bool too_many_combinations(const struct walk *walk, struct error *error) {
    return too_many(walk, "a billion combinations before 'where'", error);
}

/* Counting up to a limit can take a minute, so what is clearly past one is refused at a glance. */
static bool glance(struct listing *listing, struct walk *walk, struct error *error) {
    double product = 1;
    EACH(level, walk->levels)
        product *= level->is_fixed ? (double)level->rows.count : 1;
    if (product > (double)MOST_COMBINATIONS)
        return too_many_combinations(walk, error);
    struct extent extent;
    if (!census_take(walk, MOST_CASES - listing->least_cases, (double)MOST_COMBINATIONS, &extent,
                     error))
        return false;
    if ((listing->least_cases += extent.least_cases) > MOST_CASES)
        return too_many_cases(walk, error);
    return extent.least_combinations <= (double)MOST_COMBINATIONS ||
           too_many_combinations(walk, error);
}

static bool add_case(void *context, struct walk *walk, struct error *error) {
    struct listing *listing = context;
    if (++listing->count > MOST_CASES)
        return too_many_cases(walk, error);
    if (listing->keeps)
        return plan_add_case(walk->plan, walk->branch, error);
    return listing->count - listing->count_before_branch > CHECKED_WHEN_COUNTING ||
           plan_check_case(walk->plan, walk->branch, error);
}

static bool list_branch(struct listing *listing, struct walk *walk, struct error *error) {
    struct tour tour = {WALK_IN_ORDER, MOST_COMBINATIONS + 1, add_case, .context = listing};
    listing->count_before_branch = listing->count;
    return walk_run(walk, tour, error) && (!walk->is_over || too_many_combinations(walk, error));
}

/* As after --only 'variant == other', which no axis can change. */
static bool may_have_cases(struct walk *walk, bool *may, struct error *error) {
    walk_skip(walk, symbols_new_set(&walk->branch->family.symbols));
    bool ok = walk_run(walk, (struct tour){WALK_IN_ORDER, .effort = 1}, error);
    *may = walk->cases.count > 0;
    walk_skip(walk, NULL);
    return ok;
}

static bool each_branch(struct listing *listing,
                        bool (*action)(struct listing *, struct walk *, struct error *),
                        struct error *error) {
    struct plan *plan = listing->plan;
    bool ok = true;
    EACH(branch, plan->branches)
        for (size_t lineup = 0; ok && lineup < plan->lineups.count; lineup++) {
            struct walk walk;
            bool may = false;
            if (!plan_lineup_runs(plan, lineup, *branch))
                continue;
            ok = walk_init(&walk, plan, *branch, lineup, error) &&
                 may_have_cases(&walk, &may, error) && (!may || action(listing, &walk, error));
            walk_release(&walk);
        }
    return ok;
}

bool plan_count(struct plan *plan, size_t *count, struct error *error) {
    struct listing listing = {.plan = plan};
    bool ok = each_branch(&listing, glance, error) && each_branch(&listing, list_branch, error);
    *count = listing.count;
    return ok;
}

bool plan_expand(struct plan *plan, struct error *error) {
    size_t count;
    /* Counting first refuses too many cases before any memory goes to them. */
    return plan_count(plan, &count, error) &&
           each_branch(&(struct listing){plan, .keeps = true}, list_branch, error);
}
