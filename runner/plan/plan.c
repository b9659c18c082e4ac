#include "plan/plan.h"

#include <stdlib.h>

#include "backend/registry.h"
#include "experiment/fields.h"
#include "experiment/keys_and_defaults.h"
#include "plan/check.h"
#include "plan/describe.h"
#include "plan/target/python.h"
#include "plan/target/tasks.h"

static bool refuse_sourceless(const struct variant *variant, struct error *error) {
    error_at(error, (variant->own ? variant->own : variant->section)->at,
             node_get(variant->section, "steps") ? "no backend has a 'source' for every step"
                                                 : "there is no 'source'");
    return error_hint(error, "name the kernel's file, as in source: kernel.cu");
}

static bool refuse_backend(const struct node *section, const struct node *asked,
                           const char *subject, enum backend_id backend, struct error *error) {
    error_at(error, asked->at, "%s no source for %s", subject, backends[backend]->name);
    return backend == BACKEND_CUDA && python_hint_arrays(section, error);
}

/* Errors count only on a backend that the file chooses. */
static bool add_target(struct plan *plan, const struct variant *variant, enum backend_id backend,
                       bool is_chosen, bool is_selected, struct error *error) {
    struct target *target = arena_new(&plan->arena, 1, sizeof *target);
    bool ok = target_init(target, &plan->arena, plan->experiment, &plan->name_index, variant,
                          plan->files, backend, error);
    target->is_selected = is_chosen && is_selected;
    plan->name_index.traces[backend] |= is_chosen && python_drives_device(target);
    if (target->state != TARGET_UNREAD && (ok || is_chosen))
        LIST_ADD(&plan->arena, plan->targets, target);
    else
        target_release(target);
    return ok || !is_chosen;
}

/* Backends that are not selected get a target too: an axis may reach only those. */
static void add_variant(struct plan *plan, const struct variant *variant,
                        const struct plan_selection *selection, struct errors *errors) {
    const struct node *section = variant->section, *asked = node_get(variant->own, "backend");
    struct error *error = errors->error;
    bool chosen[BACKEND_COUNT] = {0}, runs[BACKEND_COUNT] = {0}, has_source = false;
    size_t targets_before = plan->targets.count;
    errors_try(errors, section_backends(&plan->arena, section, chosen, error));
    bool is_read =
        !section->lacks_names &&
        errors_try(errors, section_runs_on(plan->experiment->folder, section, runs, error));
    for (enum backend_id backend = 0; is_read && backend < BACKEND_COUNT; backend++) {
        has_source |= runs[backend];
        if (runs[backend])
            errors_try(errors,
                       add_target(plan, variant, backend, chosen[backend],
                                  selection->backends[backend] || variant->is_reference, error));
        else if (chosen[backend] && asked && !asked->replaces && !section->is_incomplete)
            errors_try(errors, refuse_backend(section, asked, "this variant has", backend, error));
    }
    if (is_read && !has_source && !section->is_incomplete)
        errors_try(errors, refuse_sourceless(variant, error));
    plan->lacks_variants |= plan->targets.count == targets_before;
}

static bool check_backends(struct plan *plan, struct error *error) {
    const struct node *root = plan->experiment->root;
    bool chosen[BACKEND_COUNT], any = false;
    if (!section_backends(&plan->arena, root, chosen, error))
        return false;
    EACH(target, plan->targets) {
        chosen[target_backend(*target)] = false;
        any |= (*target)->is_selected && !(*target)->variant->is_reference;
    }
    for (enum backend_id backend = 0; backend < BACKEND_COUNT && node_get(root, "backend");
         backend++)
        if (chosen[backend])
            return refuse_backend(root, node_get(root, "backend"), "there is", backend, error);
    return any || error_set(error, "%s has no cases for the backend that was asked for",
                            plan->experiment->path);
}

static void add_targets(struct plan *plan, const struct plan_selection *selection,
                        struct errors *errors) {
    EACH(variant, plan->experiment->variants)
        add_variant(plan, variant, selection, errors);
    bool is_whole = !errors->found && !plan->lacks_variants;
    EACH(target, plan->targets) {
        is_whole &= (*target)->state == TARGET_SOUND;
        plan->uses_streams |= (*target)->is_selected && (*target)->uses_streams;
    }
    /* After another error, a source may only seem to be missing, or an axis to be unused. */
    if (is_whole && errors_try(errors, check_backends(plan, errors->error)) && selection->is_new)
        plan_check_unused_axes(plan, errors);
}

/* Reads a condition on the plan's parameters. `case` has the slot after the last of them. */
static bool read_condition(struct plan *plan, const struct node *node, struct expr **condition,
                           struct error *error) {
    struct expr_names names = {0};
    LIST_ADD(&plan->arena, names.words, "auto");
    EACH(parameter, plan->parameters)
        LIST_ADD(&plan->arena, names.names, (struct expr_name){parameter->name, parameter->words});
    LIST_ADD(&plan->arena, names.names, (struct expr_name){.name = column_infos[COLUMN_CASE].name});
    struct expr *read = node_expr(&plan->arena, node, error);
    *condition = read && expr_bind(read, &names, error) ? read : NULL;
    return *condition != NULL;
}

static void read_search_conditions(struct plan *plan, struct errors *errors) {
    const struct node *baseline = node_get(plan->experiment->root, "baseline"),
                      *always = node_get(node_get(plan->experiment->root, "search"), "always");
    if (baseline && !string_equal(baseline->text, REFERENCE_VARIANT))
        errors_try(errors, read_condition(plan, baseline, &plan->baseline, errors->error));
    if (always)
        errors_try(errors, read_condition(plan, always, &plan->always, errors->error));
}

bool plan_init(struct plan *plan, const struct experiment *experiment,
               const struct plan_selection *selection, struct error *error) {
    *plan = (struct plan){.experiment = experiment};
    plan->files = arena_new(&plan->arena, 1, sizeof *plan->files);
    *plan->files = (struct files){&plan->arena, .folder = experiment->folder};
    LIST_ADD(&plan->arena, plan->device_sets, (struct device_set){0});
    struct errors errors = {.error = error};
    if (errors_try(&errors, name_index_init(&plan->name_index, &plan->arena, experiment, error)))
        add_targets(plan, selection, &errors);
    else
        plan->lacks_variants = true;
    parameters_collect(plan);
    if (selection->only && !plan->lacks_variants)
        errors_try(&errors, read_condition(plan, selection->only, &plan->only, error));
    if (!plan->lacks_variants && experiment->measuring.search.is_on)
        read_search_conditions(plan, &errors);
    return errors_finish(&errors);
}

void plan_release(struct plan *plan) {
    EACH(target, plan->targets)
        target_release(*target);
    name_index_release(&plan->name_index);
    if (plan->files)
        files_release(plan->files);
    free(plan->cases.items);
    arena_release(&plan->arena);
    *plan = (struct plan){0};
}

void plan_add_device(struct plan *plan, const struct device_info *device) {
    size_t position = 0;
    while (position < plan->device_sets.count &&
           plan->device_sets.items[position].devices[device->backend])
        position++;
    if (position == plan->device_sets.count)
        LIST_ADD(&plan->arena, plan->device_sets, (struct device_set){.position = position});
    plan->device_sets.items[position].devices[device->backend] = device;
}

struct device_set plan_device_set(const struct plan *plan, size_t position) {
    struct device_set set = plan->device_sets.items[position];
    set.groups = plan->groups;
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        if (!set.devices[backend])
            set.devices[backend] = plan->device_sets.items[0].devices[backend];
    return set;
}

bool plan_device_set_runs(const struct plan *plan, size_t position, const struct target *target) {
    return target->is_selected &&
           (!position || (!target->devices &&
                          plan->device_sets.items[position].devices[target_backend(target)]));
}

bool plan_uses_groups(const struct plan *plan) {
    return name_index_find(&plan->name_index, launch_options[OPTION_DEVICES]).is_set;
}

bool plan_uses_backend(const struct plan *plan, enum backend_id backend) {
    EACH(target, plan->targets)
        for (enum scope scope = 0; scope < SCOPE_COUNT && (*target)->is_selected; scope++) {
            const struct task *task = &(*target)->tasks[scope];
            EACH(step, task->all)
                if ((*step)->source_backend == backend || task->backend == backend)
                    return true;
        }
    return false;
}

bool plan_reads_device(const struct plan *plan, enum backend_id backend) {
    EACH(target, plan->targets)
        if ((*target)->is_selected && (*target)->needs_device && target_backend(*target) == backend)
            return true;
    return false;
}

bool plan_check_case(const struct plan *plan, struct bound_case *bound, struct error *error) {
    struct arena arena = {0};
    struct case_jobs jobs;
    struct case_summary summary;
    bool ok = !bound->has_values ||
              (jobs_make(bound, plan->files, (struct draw){0}, (struct job_folders){.scratch = ""},
                         &arena, &jobs, error) &&
               summary_make(bound, &arena, &summary, error));
    arena_release(&arena);
    return ok;
}

bool plan_add_case(struct plan *plan, struct bound_case *bound, struct error *error) {
    const index_list *members = &bound->target->members;
    struct planned_case planned = {bound->target, NULL, bound->device_set.position,
                                   bound_case_device_count(bound)};
    if (!plan_check_case(plan, bound, error))
        return false;
    if (bound->has_values)
        planned.values = arena_new(&plan->arena, members->count, sizeof *planned.values);
    for (size_t i = 0; planned.values && i < members->count; i++)
        planned.values[i] = bound->bindings.values[members->items[i]];
    LIST_ADD(NULL, plan->cases, planned);
    return true;
}

static struct bound_case bind_case(const struct plan *plan, size_t index, struct arena *arena) {
    const struct planned_case *planned = &plan->cases.items[index];
    const index_list *members = &planned->target->members;
    struct bound_case bound;
    bound_case_init(&bound, arena, planned->target, plan_device_set(plan, planned->device_set));
    for (size_t i = 0; planned->values && i < members->count; i++)
        bindings_set(&bound.bindings, members->items[i], planned->values[i]);
    return bound;
}

bool plan_jobs(const struct plan *plan, size_t index, struct draw draw, struct job_folders folders,
               struct arena *arena, struct case_jobs *jobs, struct error *error) {
    struct bound_case bound = bind_case(plan, index, arena);
    *jobs = (struct case_jobs){0};
    if (!bound.has_values || !draw.other_values)
        return !bound.has_values ||
               jobs_make(&bound, plan->files, draw, folders, arena, jobs, error);
    struct text values = {0};
    if (!bound_case_pin_other_values(&bound, draw.other_values - 1, &values, error) ||
        !jobs_make(&bound, plan->files, draw, folders, arena, jobs, error))
        *jobs = (struct case_jobs){.absence = arena_string(arena, error->message)};
    jobs->other_values = text_finish(&values, arena);
    return true;
}

bool plan_describe(const struct plan *plan, size_t index, struct arena *arena,
                   struct case_summary *summary, struct error *error) {
    struct bound_case bound = bind_case(plan, index, arena);
    return summary_make(&bound, arena, summary, error);
}
