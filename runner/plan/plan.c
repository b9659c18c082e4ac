#include "plan/plan.h"

#include <stdlib.h>

#include "backend/api/backend.h"
#include "experiment/fields.h"
#include "experiment/keys.h"
#include "plan/check.h"
#include "plan/describe.h"
#include "plan/target/tasks.h"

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

static void plan_add_branches(struct plan *plan, const struct plan_selection *selection,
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

static bool read_only(struct plan *plan, const struct node *only, struct error *error) {
    struct expr_names names = {0};
    LIST_ADD(&plan->arena, names.words, "auto");
    EACH(parameter, plan->parameters)
        LIST_ADD(&plan->arena, names.names, (struct expr_name){parameter->name, parameter->words});
    struct expr *condition = node_expr(&plan->arena, only, error);
    plan->only = condition && expr_bind(condition, &names, error) ? condition : NULL;
    return plan->only != NULL;
}

bool plan_init(struct plan *plan, const struct experiment *experiment,
               const struct plan_selection *selection, struct error *error) {
    *plan = (struct plan){.experiment = experiment, .scratch = ""};
    plan->files = (struct files){&plan->arena, .folder = experiment->folder};
    LIST_ADD(&plan->arena, plan->device_sets, (struct device_set){0});
    struct errors errors = {.error = error};
    if (errors_try(&errors, name_index_init(&plan->name_index, &plan->arena, experiment, error)))
        plan_add_branches(plan, selection, &errors);
    else
        plan->lacks_variants = true;
    parameters_collect(plan);
    if (selection->only && !plan->lacks_variants)
        errors_try(&errors, read_only(plan, selection->only, error));
    return errors_finish(&errors);
}

void plan_release(struct plan *plan) {
    EACH(branch, plan->branches)
        target_release(&(*branch)->target);
    name_index_release(&plan->name_index);
    files_release(&plan->files);
    free(plan->cases.items);
    arena_release(&plan->arena);
    *plan = (struct plan){0};
}

static bool device_set_has(const struct plan *plan, size_t device_set, enum backend_id backend) {
    return !device_set || plan->device_sets.items[device_set].devices[backend];
}

bool plan_device_set_runs(const struct plan *plan, size_t device_set, const struct branch *branch) {
    return branch->is_selected && device_set_has(plan, device_set, target_backend(&branch->target));
}

void plan_add_device(struct plan *plan, const struct device_info *device) {
    size_t device_set = 0;
    while (device_set < plan->device_sets.count &&
           plan->device_sets.items[device_set].devices[device->backend])
        device_set++;
    if (device_set == plan->device_sets.count)
        LIST_ADD(&plan->arena, plan->device_sets, (struct device_set){0});
    plan->device_sets.items[device_set].devices[device->backend] = device;
}

void plan_use_device_set(struct plan *plan, struct branch *branch, size_t device_set) {
    plan->device_set = device_set;
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        plan->devices[backend] =
            plan->device_sets.items[device_set_has(plan, device_set, backend) ? device_set : 0]
                .devices[backend];
    const struct device_info *device = plan->devices[target_backend(&branch->target)];
    if (device && device != branch->device)
        target_set_device(&branch->target, branch->device = device);
}

bool plan_uses_backend(const struct plan *plan, enum backend_id backend) {
    EACH(branch, plan->branches)
        for (enum scope scope = 0; scope < SCOPE_COUNT && (*branch)->is_selected; scope++) {
            const struct task *task = &(*branch)->target.tasks[scope];
            EACH(step, task->all)
                if ((*step)->language == backend)
                    return true;
        }
    return false;
}

bool plan_reads_device(const struct plan *plan, enum backend_id backend) {
    EACH(branch, plan->branches)
        if ((*branch)->is_selected && (*branch)->target.needs_device &&
            target_backend(&(*branch)->target) == backend)
            return true;
    return false;
}

bool plan_check_case(struct plan *plan, struct branch *branch, struct error *error) {
    struct arena arena = {0};
    struct job_maker maker = {&branch->target, &plan->files, plan->scratch, .arena = &arena};
    struct case_jobs jobs;
    struct case_summary summary;
    bool ok = !branch_has_bindings(branch) || (jobs_make(&maker, &jobs, error) &&
                                               summary_make(plan, branch, &arena, &summary, error));
    arena_release(&arena);
    return ok;
}

bool plan_add_case(struct plan *plan, struct branch *branch, struct error *error) {
    const struct target *target = &branch->target;
    struct planned_case planned = {branch, NULL, plan->device_set};
    if (!plan_check_case(plan, branch, error))
        return false;
    if (branch_has_bindings(branch))
        planned.values = arena_new(&plan->arena, target->members.count, sizeof *planned.values);
    for (size_t i = 0; planned.values && i < target->members.count; i++)
        planned.values[i] = target->bindings.values[target->members.items[i]];
    LIST_ADD(NULL, plan->cases, planned);
    return true;
}

static struct target *move_to(struct plan *plan, const struct planned_case *planned) {
    struct target *target = &planned->branch->target;
    plan_use_device_set(plan, planned->branch, planned->device_set);
    for (size_t i = 0; planned->values && i < target->members.count; i++)
        bindings_set(&target->bindings, target->members.items[i], planned->values[i]);
    return target;
}

bool plan_draw(struct plan *plan, size_t index, struct draw draw, struct arena *arena,
               struct case_jobs *jobs, struct error *error) {
    const struct planned_case *planned = &plan->cases.items[index];
    struct job_maker maker = {move_to(plan, planned), &plan->files, plan->scratch, arena, draw};
    *jobs = (struct case_jobs){0};
    if (!planned->values || !draw.other_values)
        return !planned->values || jobs_make(&maker, jobs, error);
    struct text values = {0};
    if (!target_pin_other_values(maker.target, draw.other_values - 1, &values, error) ||
        !jobs_make(&maker, jobs, error))
        *jobs = (struct case_jobs){.absence = arena_string(arena, error->message)};
    jobs->other_values = text_finish(&values, arena);
    bindings_unpin(&maker.target->bindings);
    return true;
}

bool plan_jobs(struct plan *plan, size_t index, struct arena *arena, struct case_jobs *jobs,
               struct error *error) {
    return plan_draw(plan, index, (struct draw){0}, arena, jobs, error);
}

bool plan_describe(struct plan *plan, size_t index, struct arena *arena,
                   struct case_summary *summary, struct error *error) {
    const struct planned_case *planned = &plan->cases.items[index];
    move_to(plan, planned);
    return summary_make(plan, planned->branch, arena, summary, error);
}
