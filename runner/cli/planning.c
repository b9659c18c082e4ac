#include "cli/planning.h"

#include "backend/backend.h"
#include "experiment/field.h"
#include "report/report.h"

static bool read_selection(struct invocation *invocation, struct selection *selection,
                           struct error *error) {
    struct arena *arena = &invocation->arena;
    string_list names = string_split(
        arena, strings_join(arena, invocation_flags(invocation, "--backend"), ","), ", ");
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        selection->backends[backend] = !names.count;
    EACH(name, names) {
        int backend;
        if (!node_choice(node_scalar(arena, *name, (struct location){0}), backend_names(arena),
                         "backend", &backend, error))
            return false;
        selection->backends[backend] = true;
    }
    selection->only = invocation_node(invocation, "--only");
    return true;
}

bool planning_init(struct planning *planning, struct invocation *invocation, const char *path,
                   struct error *error) {
    static const char *const shorthands[] = {"--repetitions", "--restarts"};
    struct arena *arena = &invocation->arena;
    *planning = (struct planning){.settings = invocation_flags(invocation, "--set")};
    for (size_t i = 0; i < COUNT_OF(shorthands); i++) {
        const struct node *value = invocation_node(invocation, shorthands[i]);
        int64_t count;
        if (value && !node_integer(arena, value, 1, INT32_MAX, &count, error))
            return false;
        if (value)
            LIST_ADD(arena, planning->settings,
                     arena_format(arena, "%s=%s", shorthands[i] + 2, value->text));
    }
    struct selection selection;
    return read_selection(invocation, &selection, error) &&
           experiment_init(&planning->experiment, path, planning->settings, error) &&
           plan_init(&planning->plan, &planning->experiment, &selection, error) &&
           report_check(&planning->experiment, planning->plan.settings, arena,
                        &planning->report_files, error);
}

bool planning_find_devices(struct planning *planning, const struct invocation *invocation,
                           bool only_for_limits, struct error *error) {
    const char *choice = invocation_flag(invocation, "--device");
    bool wanted[BACKEND_COUNT];
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        wanted[backend] = (only_for_limits && !choice ? plan_reads_device : plan_uses_backend)(
            &planning->plan, backend);
    planning->survey.uses_streams = planning->plan.uses_streams;
    if (!survey_start(&planning->survey, wanted, error))
        return false;
    survey_finish(&planning->survey);
    if (choice && !survey_choose(&planning->survey, choice, error))
        return false;
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++) {
        planning->plan.devices[backend] = planning->survey.chosen[backend];
        if (wanted[backend] && !planning->survey.chosen[backend])
            fprintf(stderr, "No %s device: %s\n", backends[backend].name,
                    planning->survey.absences[backend]);
    }
    return true;
}

bool planning_expand(struct planning *planning, struct error *error) {
    if (!plan_expand(&planning->plan, error))
        return false;
    if (planning->plan.cases.count)
        return true;
    error_set(error, "%s has no cases left", planning->experiment.path);
    return error_hint(error, "no combination passes 'where'%s",
                      planning->plan.only ? " and --only" : "");
}

void planning_release(struct planning *planning) {
    survey_release(&planning->survey);
    plan_release(&planning->plan);
    experiment_release(&planning->experiment);
}
