#include "matrix/plan.h"

#include <stdlib.h>

#include "backend/backend.h"
#include "experiment/field.h"
#include "matrix/summary.h"

/* Backends that are not selected get a branch too: an axis may reach only those. */
static bool add_branches(struct plan *plan, const struct variant *variant,
                         const struct selection *selection, struct error *error) {
    const struct node *asked = node_get(variant->own, "backend");
    bool chosen[BACKEND_COUNT], runs[BACKEND_COUNT], has_source = false;
    if (!section_backends(&plan->arena, variant->section, chosen, error) ||
        !section_runs_on(&plan->arena, variant->section, runs, error))
        return false;
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++) {
        if (!runs[backend] && chosen[backend] && asked && !asked->replaces)
            return error_at(error, asked->at, "this variant has no source for %s",
                            backends[backend].name);
        if (!runs[backend])
            continue;
        has_source = true;
        struct branch *branch = arena_new(&plan->arena, 1, sizeof *branch);
        branch->is_selected = chosen[backend] && selection->backends[backend];
        if (family_init(&branch->family, &plan->arena, plan->experiment, variant, backend, error))
            LIST_ADD(&plan->arena, plan->branches, branch);
        else if (chosen[backend])
            return false;
    }
    if (has_source)
        return true;
    error_at(error, (variant->own ? variant->own : variant->section)->at,
             node_get(variant->section, "steps") ? "no backend has a 'source' for every step"
                                                 : "there is no 'source'");
    return error_hint(error, "name the kernel's file, as in source: kernel.cu");
}

static bool check_backends(struct plan *plan, struct error *error) {
    const struct node *root = plan->experiment->root;
    bool chosen[BACKEND_COUNT], any = false;
    if (!section_backends(&plan->arena, root, chosen, error))
        return false;
    EACH(branch, plan->branches) {
        chosen[family_backend(&(*branch)->family)] = false;
        any |= (*branch)->is_selected;
        plan->uses_streams |= (*branch)->is_selected && (*branch)->family.uses_streams;
    }
    for (enum backend_id backend = 0; backend < BACKEND_COUNT && node_get(root, "backend");
         backend++)
        if (chosen[backend])
            return error_at(error, node_get(root, "backend")->at, "there is no source for %s",
                            backends[backend].name);
    return any || error_set(error, "%s has no cases for the backend that was asked for",
                            plan->experiment->path);
}

static bool is_reached_anywhere(const struct plan *plan, const char *name) {
    EACH(branch, plan->branches) {
        const struct family *family = &(*branch)->family;
        EACH(axis, family->symbols.axes)
            EACH(member, axis->members)
                if (family->reached[*member] && string_equal(axis->name, name))
                    return true;
    }
    return false;
}

static bool check_reach(const struct plan *plan, struct error *error) {
    EACH(branch, plan->branches)
        EACH(axis, (*branch)->family.symbols.axes) {
            if ((*branch)->family.symbols.all.items[axis->members.items[0]].kind != SYMBOL_PARAM ||
                is_reached_anywhere(plan, axis->name))
                continue;
            error_at(error, axis->at,
                     "the axis '%s' reaches no kernel, so its cases would all be the same",
                     axis->name);
            return error_hint(error, "to make it a macro, move it to 'defines'; or use it in args, "
                                     "buffers or launch");
        }
    return true;
}

static bool read_only(struct plan *plan, const struct node *only, struct error *error) {
    struct expr_names names = {0};
    LIST_ADD(&plan->arena, names.words, "auto");
    EACH(setting, plan->settings)
        LIST_ADD(&plan->arena, names.names, (struct expr_name){setting->name, setting->words});
    plan->only = node_expr(&plan->arena, only, error);
    return plan->only && expr_bind(plan->only, &names, error);
}

bool plan_init(struct plan *plan, const struct experiment *experiment,
               const struct selection *selection, struct error *error) {
    *plan = (struct plan){.experiment = experiment, .scratch = ""};
    plan->files = (struct files){&plan->arena, .folder = experiment->folder};
    LIST_ADD(&plan->arena, plan->lineups, (struct lineup){0});
    EACH(variant, experiment->variants)
        if (!add_branches(plan, variant, selection, error))
            return false;
    if (!check_backends(plan, error) || !check_reach(plan, error))
        return false;
    settings_collect(plan);
    return !selection->only || read_only(plan, selection->only, error);
}

void plan_release(struct plan *plan) {
    files_release(&plan->files);
    free(plan->cases.items);
    arena_release(&plan->arena);
    *plan = (struct plan){0};
}

static bool lineup_has(const struct plan *plan, size_t lineup, enum backend_id backend) {
    return !lineup || plan->lineups.items[lineup].devices[backend];
}

bool plan_lineup_runs(const struct plan *plan, size_t lineup, const struct branch *branch) {
    return branch->is_selected && lineup_has(plan, lineup, family_backend(&branch->family));
}

void plan_add_device(struct plan *plan, const struct device_info *device) {
    size_t lineup = 0;
    while (lineup < plan->lineups.count && plan->lineups.items[lineup].devices[device->backend])
        lineup++;
    if (lineup == plan->lineups.count)
        LIST_ADD(&plan->arena, plan->lineups, (struct lineup){0});
    plan->lineups.items[lineup].devices[device->backend] = device;
}

void plan_use_lineup(struct plan *plan, struct branch *branch, size_t lineup) {
    plan->lineup = lineup;
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        plan->devices[backend] =
            plan->lineups.items[lineup_has(plan, lineup, backend) ? lineup : 0].devices[backend];
    const struct device_info *device = plan->devices[family_backend(&branch->family)];
    if (device && device != branch->device)
        family_set_device(&branch->family, branch->device = device);
}

bool plan_uses_backend(const struct plan *plan, enum backend_id backend) {
    EACH(branch, plan->branches)
        for (enum scope scope = 0; scope < SCOPE_COUNT && (*branch)->is_selected; scope++) {
            const struct task *task = &(*branch)->family.tasks[scope];
            EACH(step, task->all)
                if ((*step)->language == backend)
                    return true;
        }
    return false;
}

bool plan_reads_device(const struct plan *plan, enum backend_id backend) {
    EACH(branch, plan->branches)
        if ((*branch)->is_selected && (*branch)->family.needs_device &&
            family_backend(&(*branch)->family) == backend)
            return true;
    return false;
}

bool plan_check_case(struct plan *plan, struct branch *branch, struct error *error) {
    struct arena arena = {0};
    struct job_maker maker = {&branch->family, &plan->files, plan->scratch, &arena};
    struct case_jobs jobs;
    struct case_summary summary;
    bool ok = !branch_has_points(branch) || (jobs_make(&maker, &jobs, error) &&
                                             summary_make(plan, branch, &arena, &summary, error));
    arena_release(&arena);
    return ok;
}

bool plan_add_case(struct plan *plan, struct branch *branch, struct error *error) {
    const struct family *family = &branch->family;
    struct planned_case planned = {branch, NULL, plan->lineup};
    if (branch_has_points(branch))
        planned.values = arena_new(&plan->arena, family->members.count, sizeof *planned.values);
    for (size_t i = 0; planned.values && i < family->members.count; i++)
        planned.values[i] = family->point.values[family->members.items[i]];
    LIST_ADD(NULL, plan->cases, planned);
    return plan_check_case(plan, branch, error);
}

static struct family *move_to(struct plan *plan, const struct planned_case *planned) {
    struct family *family = &planned->branch->family;
    plan_use_lineup(plan, planned->branch, planned->lineup);
    for (size_t i = 0; planned->values && i < family->members.count; i++)
        point_set(&family->point, family->members.items[i], planned->values[i]);
    return family;
}

bool plan_jobs(struct plan *plan, size_t index, struct arena *arena, struct case_jobs *jobs,
               struct error *error) {
    const struct planned_case *planned = &plan->cases.items[index];
    struct job_maker maker = {move_to(plan, planned), &plan->files, plan->scratch, arena};
    *jobs = (struct case_jobs){0};
    return !planned->values || jobs_make(&maker, jobs, error);
}

bool plan_describe(struct plan *plan, size_t index, struct arena *arena,
                   struct case_summary *summary, struct error *error) {
    const struct planned_case *planned = &plan->cases.items[index];
    move_to(plan, planned);
    return summary_make(plan, planned->branch, arena, summary, error);
}
