#include "supervisor/devices.h"

#include <stdlib.h>
#include <string.h>

#include "backend/api/backend.h"
#include "base/shortage.h"
#include "supervisor/signals.h"

static void choose_first(struct survey *survey, enum backend_id backend, const char *absence) {
    EACH(device, survey->devices[backend])
        if (!survey->chosen[backend] || (device->is_gpu && !survey->chosen[backend]->is_gpu))
            survey->chosen[backend] = device;
    survey->absences[backend] =
        arena_string(&survey->arena, absence ? absence : "it has no device");
}

static void probe_here(struct survey *survey, enum backend_id backend) {
    struct failure failure;
    bool ok = backend_probe(backend, &survey->arena, &survey->devices[backend], &failure);
    choose_first(survey, backend, ok ? NULL : failure.reason);
}

bool survey_start(struct survey *survey, const bool *wanted, struct error *error) {
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        if (wanted[backend] && backends[backend].prepare_environment)
            backends[backend].prepare_environment(&survey->arena);
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++) {
        if (wanted[backend] && survey->is_in_process)
            probe_here(survey, backend);
        if (!wanted[backend] || survey->is_in_process)
            continue;
        if (!(survey->probes[backend] = child_new((string_list){0}, error)))
            return false;
        child_send(survey->probes[backend],
                   &(struct request){REQUEST_PROBE, .device.backend = backend,
                                     .uses_streams = survey->uses_streams});
    }
    return true;
}

static void take_reply(struct survey *survey, enum backend_id backend, struct reply *reply) {
    struct wire written = {0};
    wire_devices(&written, &reply->devices);
    struct wire copy = wire_reading(written.bytes.bytes, written.bytes.length, &survey->arena);
    wire_devices(&copy, &survey->devices[backend]);
    wire_release(&written);
    enum status status = reply->measurement.status;
    struct error shortage;
    /* A driver that cannot be loaded looks like one that is not there. */
    bool is_starved =
        status != STATUS_OK && backends[backend].driver && !shortage_check_limits(&shortage);
    survey->has_failed[backend] = is_starved || (status != STATUS_OK && status != STATUS_SKIPPED);
    choose_first(survey, backend, is_starved ? shortage.message : reply->measurement.reason);
}

void survey_finish(struct survey *survey) {
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++) {
        struct child *probe = survey->probes[backend];
        while (probe && probe->is_busy && !signal_caught())
            children_poll(&probe, 1, 1);
        if (probe)
            take_reply(survey, backend, &probe->reply);
    }
}

bool survey_check(const struct survey *survey, struct error *error) {
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        if (survey->has_failed[backend]) {
            error_set(error, "%s cannot start: %s", backends[backend].name,
                      survey->absences[backend]);
            error_hint(error, "nothing was measured; try again, or name the others with --backend");
            return error_blame_machine(error);
        }
    return true;
}

static bool is_meant(const struct device_info *device, const char *choice) {
    if (!choice[strspn(choice, "0123456789")] && strlen(choice) <= 2) /* 4090 is a name */
        return strtoul(choice, NULL, 10) == device->index;
    if (!strcasecmp(choice, "gpu") || !strcasecmp(choice, "cpu"))
        return !strcasecmp(choice, device_kind(device));
    return strcasestr(device->name, choice) || (device->uuid && strcasestr(device->uuid, choice));
}

/* Results tell devices apart by name, and a machine often has several of one model. The number
 * comes first, where a shortened label keeps it. */
static void number_twins(struct arena *arena, device_list devices) {
    string_list names = {0}, repeated = {0};
    EACH(device, devices) {
        string_list *list = strings_find(names, device->name) < 0 ? &names : &repeated;
        LIST_ADD(arena, *list, device->name);
    }
    EACH(device, devices)
        if (strings_find(repeated, device->name) >= 0)
            device->name = arena_format(arena, "#%u %s", device->index, device->name);
}

bool survey_choose(struct survey *survey, const char *choice, struct error *error) {
    survey->chooses_all = !strcasecmp(choice, "all");
    for (enum backend_id backend = 0; survey->chooses_all && backend < BACKEND_COUNT; backend++)
        number_twins(&survey->arena, survey->devices[backend]);
    if (survey->chooses_all)
        return true;
    bool found = false;
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++) {
        const struct device_info *match = NULL;
        EACH(device, survey->devices[backend])
            match = !match && is_meant(device, choice) ? device : match;
        found |= match != NULL;
        if (!backends[backend].has_blocks || !survey->chosen[backend])
            continue;
        survey->chosen[backend] = match;
        survey->absences[backend] =
            arena_format(&survey->arena, "none of its devices is '%s'", choice);
    }
    if (found)
        return true;
    error_set(error, "--device: no device of this experiment's backends is '%s'", choice);
    return error_hint(error, "'ksweep devices' lists them");
}

void survey_release(struct survey *survey) {
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        if (survey->probes[backend])
            child_dismiss(survey->probes[backend]);
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        child_free(survey->probes[backend]);
    arena_release(&survey->arena);
    *survey = (struct survey){0};
}
