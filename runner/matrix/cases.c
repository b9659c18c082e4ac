/* Goes through a plan's branches, and keeps or counts the cases that are selected. */

#include "matrix/expand.h"
#include "matrix/summary.h"

enum { CHECKED_WHEN_COUNTING = 1000 };

struct listing {
    struct plan *plan;
    struct branch *branch;
    bool keeps;
    size_t count, count_before_branch;
    struct value *settings;
};

static bool read_setting(void *settings, const struct expr *name, struct value *value,
                         struct error *error) {
    (void)error;
    *value = ((const struct value *)settings)[name->slot];
    return true;
}

static bool is_wanted(struct listing *listing, bool has_point, bool *wanted, struct error *error) {
    struct plan *plan = listing->plan;
    *wanted = true;
    return !plan->only ||
           (settings_read(plan, listing->branch, has_point, listing->settings, error) &&
            expr_test(plan->only, &(struct expr_values){read_setting, listing->settings}, wanted,
                      error));
}

static bool check_case(struct listing *listing, struct error *error) {
    struct plan *plan = listing->plan;
    struct arena arena = {0};
    struct job_maker maker = {&listing->branch->family, &plan->files, plan->scratch, &arena};
    struct case_jobs jobs;
    struct case_summary summary;
    bool ok = jobs_make(&maker, &jobs, error) &&
              summary_make(plan, listing->branch, true, &arena, &summary, error);
    arena_release(&arena);
    return ok;
}

static bool add_case(struct listing *listing, bool has_point, struct error *error) {
    struct plan *plan = listing->plan;
    const struct family *family = &listing->branch->family;
    bool wanted;
    if (!is_wanted(listing, has_point, &wanted, error))
        return false;
    if (!wanted)
        return true;
    if (++listing->count > MOST_CASES) {
        error_set(error, "%s has over %d cases", plan->experiment->path, MOST_CASES);
        return error_hint(error, "narrow its axes, or add conditions under 'where'");
    }
    bool is_checked =
        listing->keeps || listing->count - listing->count_before_branch <= CHECKED_WHEN_COUNTING;
    if (has_point && is_checked && !check_case(listing, error))
        return false;
    if (!listing->keeps)
        return true;
    struct planned_case planned = {listing->branch, NULL, plan->lineup};
    if (has_point)
        planned.values = arena_new(&plan->arena, family->members.count, sizeof *planned.values);
    for (size_t i = 0; has_point && i < family->members.count; i++)
        planned.values[i] = family->point.values[family->members.items[i]];
    LIST_ADD(NULL, plan->cases, planned);
    return true;
}

static bool visit(void *listing, struct family *family, struct error *error) {
    (void)family;
    return add_case(listing, true, error);
}

static bool list_branch(struct listing *listing, struct branch *branch, size_t lineup,
                        struct error *error) {
    struct family *family = &branch->family;
    if (!branch->is_selected || !plan_lineup_has(listing->plan, lineup, family_backend(family)))
        return true;
    plan_use_lineup(listing->plan, branch, lineup);
    listing->branch = branch;
    listing->count_before_branch = listing->count;
    /* Without the limits that its axes need, one row stands for all of a branch's cases. */
    return family->needs_device && !branch->device ? add_case(listing, false, error)
                                                   : family_expand(family, visit, listing, error);
}

static bool list_cases(struct plan *plan, bool keeps, size_t *count, struct error *error) {
    struct listing listing = {
        plan, .keeps = keeps,
        .settings = arena_new(&plan->arena, plan->settings.count, sizeof(struct value))};
    EACH(branch, plan->branches)
        for (size_t lineup = 0; lineup < plan->lineups.count; lineup++)
            if (!list_branch(&listing, *branch, lineup, error))
                return false;
    *count = listing.count;
    return true;
}

bool plan_count(struct plan *plan, size_t *count, struct error *error) {
    return list_cases(plan, false, count, error);
}

bool plan_expand(struct plan *plan, struct error *error) {
    size_t count;
    /* Counting first refuses too many cases before any memory goes to them. */
    return list_cases(plan, false, &count, error) && list_cases(plan, true, &count, error);
}
