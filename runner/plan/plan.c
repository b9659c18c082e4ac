#include "plan/plan.h"

#include <stdlib.h>

#include "experiment/fields.h"
#include "plan/describe.h"

static bool read_only(struct plan *plan, const struct node *only, struct error *error) {
    struct expr_names names = {0};
    LIST_ADD(&plan->arena, names.words, "auto");
    EACH(setting, plan->settings)
        LIST_ADD(&plan->arena, names.names, (struct expr_name){setting->name, setting->words});
    struct expr *condition = node_expr(&plan->arena, only, error);
    plan->only = condition && expr_bind(condition, &names, error) ? condition : NULL;
    return plan->only != NULL;
}

bool plan_init(struct plan *plan, const struct experiment *experiment,
               const struct selection *selection, struct error *error) {
    *plan = (struct plan){.experiment = experiment, .scratch = ""};
    plan->files = (struct files){&plan->arena, .folder = experiment->folder};
    LIST_ADD(&plan->arena, plan->lineups, (struct lineup){0});
    struct errors errors = {.error = error};
    if (errors_try(&errors, roster_init(&plan->roster, &plan->arena, experiment, error)))
        plan_add_branches(plan, selection, &errors);
    else
        plan->lacks_variants = true;
    settings_collect(plan);
    if (selection->only && !plan->lacks_variants)
        errors_try(&errors, read_only(plan, selection->only, error));
    return errors_finish(&errors);
}

void plan_release(struct plan *plan) {
    EACH(branch, plan->branches)
        family_release(&(*branch)->family);
    roster_release(&plan->roster);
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
    struct job_maker maker = {&branch->family, &plan->files, plan->scratch, .arena = &arena};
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
    if (!plan_check_case(plan, branch, error))
        return false;
    if (branch_has_points(branch))
        planned.values = arena_new(&plan->arena, family->members.count, sizeof *planned.values);
    for (size_t i = 0; planned.values && i < family->members.count; i++)
        planned.values[i] = family->point.values[family->members.items[i]];
    LIST_ADD(NULL, plan->cases, planned);
    return true;
}

static struct family *move_to(struct plan *plan, const struct planned_case *planned) {
    struct family *family = &planned->branch->family;
    plan_use_lineup(plan, planned->branch, planned->lineup);
    for (size_t i = 0; planned->values && i < family->members.count; i++)
        point_set(&family->point, family->members.items[i], planned->values[i]);
    return family;
}

bool plan_draw(struct plan *plan, size_t index, struct draw draw, struct arena *arena,
               struct case_jobs *jobs, struct error *error) {
    const struct planned_case *planned = &plan->cases.items[index];
    struct job_maker maker = {move_to(plan, planned), &plan->files, plan->scratch, arena, draw};
    *jobs = (struct case_jobs){0};
    if (!planned->values || !draw.other_values)
        return !planned->values || jobs_make(&maker, jobs, error);
    struct text values = {0};
    if (!family_pin_other_values(maker.family, draw.other_values - 1, &values, error) ||
        !jobs_make(&maker, jobs, error))
        *jobs = (struct case_jobs){.absence = arena_string(arena, error->message)};
    jobs->other_values = text_finish(&values, arena);
    point_unpin(&maker.family->point);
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
