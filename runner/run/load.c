#include "run/load.h"

#include <string.h>

#include "backend/api/preview.h"
#include "backend/registry.h"
#include "base/file.h"
#include "experiment/fields.h"
#include "job/counters.h"
#include "plan/check.h"
#include "plan/expand.h"
#include "report/report.h"
#include "results/journal.h"
#include "results/objective.h"

static bool read_selection(struct arena *arena, const struct run_options *options,
                           struct plan_selection *selection, struct error *error) {
    string_list names = string_split(arena, options->backend ? options->backend : "", ", ");
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        selection->backends[backend] = !names.count;
    EACH(name, names) {
        int backend;
        if (!node_choice(node_scalar(arena, *name, (struct location){0}), backend_names(arena),
                         "backend", &backend, error))
            return false;
        selection->backends[backend] = true;
    }
    selection->only = node_of_flag(arena, "--only", options->only);
    selection->is_new = !options->is_stored;
    return true;
}

/* A counter that `minimize` names is observed, whether or not `observe` lists it. */
static void observe_counters(struct loaded_experiment *loaded, const struct expr *expr) {
    if (expr->kind == EXPR_NAME && counter_named(expr->name) != COUNTER_UNKNOWN &&
        !LIST_ANY(parameter, loaded->plan.parameters, string_equal(parameter->name, expr->name)))
        strings_add_once(&loaded->experiment.arena, &loaded->experiment.measuring.observed,
                         expr->name);
    EACH(operand, expr->operands)
        observe_counters(loaded, *operand);
}

static bool check_objective(struct loaded_experiment *loaded, struct error *error) {
    const struct node *node = node_get(node_get(loaded->experiment.root, "search"), "minimize");
    if (!node)
        return true;
    struct expr *expr = node_expr(&loaded->arena, node, error);
    if (!expr)
        return false;
    observe_counters(loaded, expr);
    struct results names = {.parameters = loaded->plan.parameters,
                            .observed = loaded->experiment.measuring.observed};
    return objective_bind(expr, &names, &loaded->arena, error) &&
           ((expr->kind != EXPR_LITERAL && !expr_is_condition(expr)) ||
            error_at(
                error, node->at,
                "'minimize' needs a number that differs between cases, such as energy * time_us"));
}

string_list settings_anchor(struct arena *arena, const char *path, string_list settings) {
    static const char KEY[] = "search.from=";
    string_list anchored = {0};
    EACH(setting, settings) {
        const char *folder = string_starts(*setting, KEY) ? *setting + strlen(KEY) : "";
        if (!folder_exists(folder) || !file_exists(path)) {
            LIST_ADD(arena, anchored, *setting);
            continue;
        }
        string_list parts =
            string_split(arena, path_between(arena, path_folder(arena, path), folder), "'");
        strings_format(arena, &anchored, "%s'%s'", KEY, strings_join(arena, parts, "''"));
    }
    return anchored;
}

bool load_experiment(struct loaded_experiment *loaded, const char *path,
                     const struct run_options *options, struct error *error) {
    *loaded = (struct loaded_experiment){.options = *options};
    struct plan_selection selection;
    struct experiment *experiment = &loaded->experiment;
    struct plan *plan = &loaded->plan;
    struct errors errors = {.error = error};
    if (!read_selection(&loaded->arena, options, &selection, error))
        return false;
    if (!options->is_stored)
        loaded->options.settings = settings_anchor(&loaded->arena, path, options->settings);
    errors_note(&errors, experiment_init(experiment, path, loaded->options.settings, error));
    if (!experiment->root)
        return errors_finish(&errors);
    errors_try(&errors, plan_init(plan, experiment, &selection, error));
    if (!plan->lacks_variants && experiment->measuring.search.is_on)
        errors_try(&errors, check_objective(loaded, error));
    struct results names = {.parameters = plan->parameters,
                            .observed = experiment->measuring.observed};
    if (!plan->lacks_variants)
        errors_try(&errors, report_check(experiment, options->is_stored, &names, &loaded->arena,
                                         &loaded->other_files, error));
    return errors_finish(&errors) || plan_find_more_errors(plan, error);
}

bool load_devices(struct loaded_experiment *loaded, enum device_need need, struct error *error) {
    const char *choice = loaded->options.device;
    bool wanted[BACKEND_COUNT];
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        wanted[backend] =
            (need == DEVICES_TO_LIST && !choice ? plan_reads_device
                                                : plan_uses_backend)(&loaded->plan, backend);
    struct discovery *discovery = &loaded->discovery;
    discovery->uses_streams = loaded->plan.uses_streams;
    if (!discovery_run(discovery, wanted, error) ||
        (need == DEVICES_TO_RUN && !discovery_check(discovery, error)) ||
        (choice && !discovery_choose(discovery, choice, error)))
        return false;
    if (discovery->has_list && !plan_uses_groups(&loaded->plan)) {
        error_set(error, "--device: a list is for an experiment that has 'devices'");
        return error_hint(error, "to run the experiment on each device, use --device all");
    }
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++) {
        loaded->plan.groups[backend] = discovery->groups[backend];
        if (discovery->chosen[backend])
            plan_add_device(&loaded->plan, discovery->chosen[backend]);
        else if (wanted[backend] && need != DEVICES_TO_COMPILE)
            fprintf(stderr, "No %s device: %s\n", backends[backend]->name,
                    discovery->unavailable_reasons[backend]);
        EACH(device, discovery->devices[backend])
            if (discovery->chooses_all && device != discovery->chosen[backend])
                plan_add_device(&loaded->plan, device);
    }
    return true;
}

static struct device_info *stand_in(struct arena *arena, enum backend_id backend,
                                    const char *architecture, size_t kind) {
    struct device_info *device = arena_new(arena, 1, sizeof *device);
    *device = *backends[backend]->stand_ins[kind];
    device->backend = backend;
    device->name = device->target = architecture;
    return device;
}

bool load_stand_in(struct loaded_experiment *loaded, enum backend_id backend,
                   const char *architecture, struct error *error) {
    struct device_info *device = stand_in(&loaded->arena, backend, architecture, 0);
    loaded->plan.device_sets.count = 1;
    loaded->plan.groups[backend].count = 0;
    loaded->plan.device_sets.items[0].devices[backend] = device;
    return !backends[backend]->preview || backends[backend]->preview->describe(device, error);
}

struct search *loaded_search(struct loaded_experiment *loaded) {
    return loaded->experiment.measuring.search.is_on ? &loaded->search : NULL;
}

bool loaded_refuse_search(const struct loaded_experiment *loaded, struct error *error) {
    if (!loaded->experiment.measuring.search.is_on)
        return true;
    error_at(error, node_get(loaded->experiment.root, "search")->at,
             "a search cannot be split into shards, since it compares all of its times as it goes");
    return error_hint(error, "run it on one node, or sweep every case with --set search=none");
}

/* Only a plot with `per` or `panels` can be too large, and listing the cases takes time. */
static bool check_plot_sizes(struct loaded_experiment *loaded, struct error *error) {
    const struct node *plots = node_get(loaded->experiment.root, "plots");
    if (loaded->options.is_stored || !plots ||
        !LIST_ANY(plot, plots->items, node_get(*plot, "per") || node_get(*plot, "panels")))
        return true;
    struct results planned = {0};
    results_define(&planned, loaded->plan.parameters, loaded->experiment.measuring.observed, 0);
    bool ok = true;
    for (size_t index = 0; ok && index < loaded->plan.cases.count; index++) {
        struct arena arena = {0};
        struct case_summary summary;
        if ((ok = plan_describe(&loaded->plan, index, &arena, &summary, error)))
            results_add_case(&planned, &summary);
        arena_release(&arena);
    }
    ok = ok && report_check(&loaded->experiment, false, &planned, &planned.arena, &(string_list){0},
                            error);
    results_release(&planned);
    return ok;
}

/* The journal that `from` names is one of the run's inputs, so a resumed search has it too. */
static bool find_openings(struct loaded_experiment *loaded, struct error *error) {
    struct arena *arena = &loaded->arena;
    const struct node *from = node_get(node_get(loaded->experiment.root, "search"), "from");
    if (!from)
        return search_find_openings(&loaded->search, NULL, error);
    const char *journal = path_join(arena, from->text, JOURNAL_NAME),
               *path = path_join(arena, loaded->experiment.folder, journal);
    LIST_ADD(arena, loaded->other_files, journal);
    if (file_exists(path))
        return search_find_openings(&loaded->search, path, error);
    error_at(error, from->at, "%s is not the results folder of a run", path_folder(arena, path));
    return error_hint(error, "it has no " JOURNAL_NAME);
}

bool load_cases(struct loaded_experiment *loaded, struct error *error) {
    struct search *search = loaded_search(loaded);
    if (!(search ? search_init(search, &loaded->plan, error) && search_check(search, error)
                 : plan_expand(&loaded->plan, error)))
        return plan_find_more_errors(&loaded->plan, error);
    if (search && !find_openings(loaded, error))
        return false;
    struct arena *arena = &loaded->arena;
    loaded->files = files_take_new(loaded->plan.files, arena);
    LIST_ADD_ALL(arena, loaded->other_files, loaded->experiment.included);
    EACH(file, loaded->other_files)
        strings_add_once(arena, &loaded->files, path_join(arena, loaded->experiment.folder, *file));
    if (search ? search->spaces.all.count : loaded->plan.cases.count)
        return search || check_plot_sizes(loaded, error);
    error_set(error, "%s has no cases left", loaded->experiment.path);
    return error_hint(error, "no combination %spasses 'where'%s", search ? "was found that " : "",
                      loaded->plan.only ? " and --only" : "");
}

bool load_cases_for_any_device(struct loaded_experiment *loaded, struct error *error) {
    static const char NAME[] = "a node's device";
    struct plan *plan = &loaded->plan;
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        plan_add_device(plan, stand_in(&loaded->arena, backend, NAME, 0));
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        if (backends[backend]->stand_ins[1] && plan_reads_device(plan, backend))
            plan_add_device(plan, stand_in(&loaded->arena, backend, NAME, 1));
    if (!plan_expand(plan, error))
        return plan_find_more_errors(plan, error);
    /* A variant with no case on the stand-in devices may have some on a real one. */
    EACH(target, plan->targets)
        if (!LIST_ANY(planned, plan->cases, planned->target == *target))
            target_drop_conditions_on_limits(*target);
    plan->cases.count = 0;
    return load_cases(loaded, error);
}

void loaded_describe_devices(const struct loaded_experiment *loaded, struct run_json *run_json) {
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        EACH(device_set, loaded->plan.device_sets)
            if (device_set->devices[backend])
                run_json_add_device(run_json, device_set->devices[backend],
                                    plan_uses_groups(&loaded->plan) ? loaded->plan.groups[backend]
                                                                    : (device_group){0});
}

void loaded_release(struct loaded_experiment *loaded) {
    discovery_release(&loaded->discovery);
    search_release(&loaded->search);
    plan_release(&loaded->plan);
    experiment_release(&loaded->experiment);
    arena_release(&loaded->arena);
}
