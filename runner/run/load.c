#include "run/load.h"

#include <string.h>

#include "backend/api/backend.h"
#include "base/file.h"
#include "experiment/fields.h"
#include "report/report.h"

bool run_options_read(struct invocation *invocation, struct run_options *options,
                      struct error *error) {
    static const char *const shorthands[] = {"--repetitions", "--restarts"};
    struct arena *arena = &invocation->arena;
    string_list backend_flags = invocation_flags(invocation, "--backend");
    *options = (struct run_options){
        invocation_flags(invocation, "--set"), invocation_flag(invocation, "--only"),
        backend_flags.count ? strings_join(arena, backend_flags, ",") : NULL,
        invocation_flag(invocation, "--device"), invocation_flag(invocation, "--shard")};
    for (size_t i = 0; i < COUNT_OF(shorthands); i++) {
        const struct node *value = invocation_node(invocation, shorthands[i]);
        int64_t count;
        if (value && !node_integer(arena, value, 1, INT32_MAX, &count, error))
            return false;
        if (value)
            LIST_ADD(arena, options->settings,
                     arena_format(arena, "%s=%s", shorthands[i] + 2, value->text));
    }
    return true;
}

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
    selection->only = flag_node(arena, "--only", options->only);
    return true;
}

bool planning_init(struct planning *planning, const char *path, const struct run_options *options,
                   struct error *error) {
    *planning = (struct planning){.options = *options};
    struct plan_selection selection;
    struct experiment *experiment = &planning->experiment;
    struct plan *plan = &planning->plan;
    struct errors errors = {.error = error};
    if (!read_selection(&planning->arena, options, &selection, error))
        return false;
    errors_note(&errors, experiment_init(experiment, path, options->settings, error));
    if (!experiment->root)
        return errors_finish(&errors);
    errors_try(&errors, plan_init(plan, experiment, &selection, error));
    if (!plan->lacks_variants)
        errors_try(&errors, report_check(experiment, plan->parameters, &planning->arena,
                                         &planning->report_files, error));
    return errors_finish(&errors) || plan_find_more_errors(plan, error);
}

static void add_devices(struct plan *plan, const struct discovery *discovery,
                        enum backend_id backend) {
    if (discovery->chosen[backend])
        plan_add_device(plan, discovery->chosen[backend]);
    EACH(device, discovery->devices[backend])
        if (discovery->chooses_all && device != discovery->chosen[backend])
            plan_add_device(plan, device);
}

bool planning_find_devices(struct planning *planning, enum device_need need, struct error *error) {
    const char *choice = planning->options.device;
    bool wanted[BACKEND_COUNT];
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        wanted[backend] =
            (need == DEVICES_TO_LIST && !choice ? plan_reads_device
                                                : plan_uses_backend)(&planning->plan, backend);
    planning->discovery.uses_streams = planning->plan.uses_streams;
    if (!discovery_start(&planning->discovery, wanted, error))
        return false;
    discovery_finish(&planning->discovery);
    if ((need == DEVICES_TO_RUN && !discovery_check(&planning->discovery, error)) ||
        (choice && !discovery_choose(&planning->discovery, choice, error)))
        return false;
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++) {
        add_devices(&planning->plan, &planning->discovery, backend);
        if (wanted[backend] && !planning->discovery.chosen[backend] && need != DEVICES_TO_COMPILE)
            fprintf(stderr, "No %s device: %s\n", backends[backend].name,
                    planning->discovery.absences[backend]);
    }
    return true;
}

static const struct device_info *stand_in(struct arena *arena, enum backend_id backend,
                                          const char *architecture, bool is_gpu) {
    struct device_info *device = arena_new(arena, 1, sizeof *device);
    *device = (struct device_info){
        backend,
        .name = architecture,
        .target = architecture,
        .is_gpu = is_gpu,
        .has_double = true,
        .limits = {128, 1024, 227 << 10, 32 << 20, SIZE_MAX / 2, 32},
        .max_block = {1024, 1024, 64},
        .max_grid = {INT32_MAX, 65535, 65535},
        .constant_bytes = 64 << 10,
        .largest_buffer_bytes = SIZE_MAX,
        .texture_elements = 1 << 27,
    };
    return device;
}

void planning_stand_in(struct planning *planning, enum backend_id backend,
                       const char *architecture) {
    planning->plan.device_sets.count = 1;
    planning->plan.device_sets.items[0].devices[backend] =
        stand_in(&planning->arena, backend, architecture, true);
}

struct search *planning_search(struct planning *planning) {
    return planning->experiment.measuring.search.is_on ? &planning->search : NULL;
}

bool planning_refuse_search(const struct planning *planning, struct error *error) {
    if (!planning->experiment.measuring.search.is_on)
        return true;
    error_at(error, node_get(planning->experiment.root, "search")->at,
             "a search cannot be split into shards, since it compares all of its times as it goes");
    return error_hint(error, "run it on one node, or sweep every case with --set search=none");
}

static void list_files(struct planning *planning) {
    struct arena *arena = &planning->arena;
    planning->files = files_take_new(&planning->plan.files, arena);
    EACH(file, planning->report_files)
        strings_add_once(arena, &planning->files,
                         path_join(arena, planning->experiment.folder, *file));
}

bool planning_expand(struct planning *planning, struct error *error) {
    struct search *search = planning_search(planning);
    if (!(search ? search_init(search, &planning->plan, error) && search_check(search, error)
                 : plan_expand(&planning->plan, error)))
        return plan_find_more_errors(&planning->plan, error);
    list_files(planning);
    if (search ? search->spaces.all.count : planning->plan.cases.count)
        return true;
    error_set(error, "%s has no cases left", planning->experiment.path);
    return error_hint(error, "no combination %spasses 'where'%s", search ? "was found that " : "",
                      planning->plan.only ? " and --only" : "");
}

static void drop_conditions_on_limits(struct target *target) {
    bool *follows_limits = symbols_new_set(&target->symbols);
    memset(follows_limits + target->device, true, LIMIT_COUNT);
    symbols_spread(&target->symbols, follows_limits);
    size_t kept = 0;
    EACH(condition, target->conditions)
        if (!symbols_expr_names(&target->symbols, condition->expr, follows_limits))
            target->conditions.items[kept++] = *condition;
    target->conditions.count = kept;
}

bool planning_expand_for_any_device(struct planning *planning, struct error *error) {
    static const char NAME[] = "a node's device";
    struct plan *plan = &planning->plan;
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        plan_add_device(plan, stand_in(&planning->arena, backend, NAME, backend != BACKEND_CPU));
    if (plan_reads_device(plan, BACKEND_OPENCL))
        plan_add_device(plan, stand_in(&planning->arena, BACKEND_OPENCL, NAME, false));
    if (!plan_expand(plan, error))
        return plan_find_more_errors(plan, error);
    /* A variant that the stand-ins' limits leave no case may have some on a real device. */
    EACH(branch, plan->branches) {
        bool has_case = false;
        EACH(planned, plan->cases)
            has_case |= planned->branch == *branch;
        if (!has_case)
            drop_conditions_on_limits(&(*branch)->target);
    }
    plan->cases.count = 0;
    return planning_expand(planning, error);
}

void planning_describe_devices(const struct planning *planning, struct provenance *provenance) {
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        EACH(device_set, planning->plan.device_sets)
            if (device_set->devices[backend])
                provenance_add_device(provenance, backends[backend].name,
                                      device_set->devices[backend]);
}

void planning_release(struct planning *planning) {
    discovery_release(&planning->discovery);
    search_release(&planning->search);
    plan_release(&planning->plan);
    experiment_release(&planning->experiment);
    arena_release(&planning->arena);
}
