/* An experiment's variants, each on the backends that it has a source for. */
#include "backend/api/backend.h"
#include "experiment/keys.h"
#include "plan/plan.h"

static bool refuse_sourceless(const struct variant *variant, struct error *error) {
    error_at(error, (variant->own ? variant->own : variant->section)->at,
             node_get(variant->section, "steps") ? "no backend has a 'source' for every step"
                                                 : "there is no 'source'");
    return error_hint(error, "name the kernel's file, as in source: kernel.cu");
}

/* A backend that the file does not choose may do without what it would need. */
static bool add_branch(struct plan *plan, const struct variant *variant, enum backend_id backend,
                       bool is_chosen, bool is_selected, struct error *error) {
    struct branch *branch = arena_new(&plan->arena, 1, sizeof *branch);
    branch->is_selected = is_chosen && is_selected;
    bool ok = target_init(&branch->target, &plan->arena, plan->experiment, &plan->name_index,
                          variant, backend, error);
    if (branch->target.state != TARGET_UNREAD && (ok || is_chosen))
        LIST_ADD(&plan->arena, plan->branches, branch);
    else
        target_release(&branch->target);
    return ok || !is_chosen;
}

/* Backends that are not selected get a branch too: an axis may reach only those. */
static void add_variant(struct plan *plan, const struct variant *variant,
                        const struct plan_selection *selection, struct errors *errors) {
    const struct node *section = variant->section, *asked = node_get(variant->own, "backend");
    struct error *error = errors->error;
    bool chosen[BACKEND_COUNT] = {0}, runs[BACKEND_COUNT] = {0}, has_source = false;
    size_t branches_before = plan->branches.count;
    errors_try(errors, section_backends(&plan->arena, section, chosen, error));
    bool is_read =
        section->loss != LOST_NAMES && errors_try(errors, section_runs_on(section, runs, error));
    for (enum backend_id backend = 0; is_read && backend < BACKEND_COUNT; backend++) {
        has_source |= runs[backend];
        if (runs[backend])
            errors_try(errors, add_branch(plan, variant, backend, chosen[backend],
                                          selection->backends[backend], error));
        else if (chosen[backend] && asked && !asked->replaces && !section->loss)
            errors_try(errors, error_at(error, asked->at, "this variant has no source for %s",
                                        backends[backend].name));
    }
    if (is_read && !has_source && !section->loss)
        errors_try(errors, refuse_sourceless(variant, error));
    plan->lacks_variants |= plan->branches.count == branches_before;
}

static bool check_backends(struct plan *plan, struct error *error) {
    const struct node *root = plan->experiment->root;
    bool chosen[BACKEND_COUNT], any = false;
    if (!section_backends(&plan->arena, root, chosen, error))
        return false;
    EACH(branch, plan->branches) {
        chosen[target_backend(&(*branch)->target)] = false;
        any |= (*branch)->is_selected;
    }
    for (enum backend_id backend = 0; backend < BACKEND_COUNT && node_get(root, "backend");
         backend++)
        if (chosen[backend])
            return error_at(error, node_get(root, "backend")->at, "there is no source for %s",
                            backends[backend].name);
    return any || error_set(error, "%s has no cases for the backend that was asked for",
                            plan->experiment->path);
}

void plan_add_branches(struct plan *plan, const struct plan_selection *selection,
                       struct errors *errors) {
    EACH(variant, plan->experiment->variants)
        add_variant(plan, variant, selection, errors);
    bool is_whole = !errors->found && !plan->lacks_variants;
    EACH(branch, plan->branches) {
        is_whole &= (*branch)->target.state == TARGET_SOUND;
        plan->uses_streams |= (*branch)->is_selected && (*branch)->target.uses_streams;
    }
    /* What seems to be missing or idle may be so only through another error. */
    if (is_whole && errors_try(errors, check_backends(plan, errors->error)))
        plan_check_unused_axes(plan, errors);
}
