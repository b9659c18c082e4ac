#include "supervisor/devices.h"

#include <stdlib.h>
#include <string.h>

#include "backend/registry.h"
#include "base/shortage.h"
#include "supervisor/signals.h"

static bool is_meant(const struct device_info *device, const char *choice) {
    if (!choice[strspn(choice, "0123456789")] && strlen(choice) <= 2) /* 4090 is a name */
        return strtoul(choice, NULL, 10) == device->index;
    if (!strcasecmp(choice, "gpu") || !strcasecmp(choice, "cpu"))
        return !strcasecmp(choice, device_kind(device));
    return strcasestr(device->name, choice) || string_starts(device->target, choice) ||
           (device->uuid && strcasestr(device->uuid, choice));
}

/* A case compiles once for all of its devices, so they must be of one model. */
static bool is_alike(const struct device_info *a, const struct device_info *b) {
    return string_equal(a->target, b->target) && string_equal(a->name, b->name);
}

/* `choice` may be NULL. */
static void make_group(struct discovery *discovery, enum backend_id backend, const char *choice) {
    const struct device_info *first = discovery->chosen[backend];
    device_group *group = &discovery->groups[backend];
    *group = (device_group){0};
    if (!first)
        return;
    LIST_ADD(&discovery->arena, *group, first);
    EACH(device, discovery->devices[backend])
        if (device != first && is_alike(device, first) && (!choice || is_meant(device, choice)))
            LIST_ADD(&discovery->arena, *group, (const struct device_info *)device);
}

static void choose_first(struct discovery *discovery, enum backend_id backend, const char *reason) {
    EACH(device, discovery->devices[backend])
        if (!discovery->chosen[backend] || (device->is_gpu && !discovery->chosen[backend]->is_gpu))
            discovery->chosen[backend] = device;
    make_group(discovery, backend, NULL);
    discovery->unavailable_reasons[backend] =
        arena_string(&discovery->arena, reason ? reason : "it has no device");
}

static bool start_probe(struct discovery *discovery, enum backend_id backend, struct error *error) {
    if (discovery->is_in_process) {
        struct failure failure;
        bool ok = backend_probe(backend, &discovery->arena, &discovery->devices[backend], &failure);
        choose_first(discovery, backend, ok ? NULL : failure.reason);
        return true;
    }
    if (!(discovery->probes[backend] = child_new(discovery->commands[backend], NULL, error)))
        return false;
    child_send(discovery->probes[backend],
               &(struct request){REQUEST_PROBE, .device.backend = backend,
                                 .uses_streams = discovery->uses_streams});
    return true;
}

static void take_reply(struct discovery *discovery, enum backend_id backend, struct reply *reply) {
    struct serializer written = {0};
    serialize_devices(&written, &reply->devices);
    struct serializer copy =
        serializer_for_reading(written.bytes.bytes, written.bytes.length, &discovery->arena);
    serialize_devices(&copy, &discovery->devices[backend]);
    serializer_release(&written);
    enum status status = reply->measurement.status;
    struct error shortage;
    /* A driver that cannot be loaded looks like one that is not there. */
    bool is_starved =
        status != STATUS_OK && backends[backend]->driver && !shortage_check_limits(&shortage);
    discovery->has_failed[backend] =
        is_starved || (status != STATUS_OK && status != STATUS_SKIPPED);
    choose_first(discovery, backend, is_starved ? shortage.message : reply->measurement.reason);
}

bool discovery_run(struct discovery *discovery, const bool *wanted, struct error *error) {
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++) {
        if (!discovery->commands[backend].arguments.count)
            discovery->commands[backend] = child_default_command();
        if ((!wanted || wanted[backend]) && backends[backend]->prepare_environment)
            backends[backend]->prepare_environment(&discovery->arena);
    }
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        if ((!wanted || wanted[backend]) && !start_probe(discovery, backend, error))
            return false;
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++) {
        struct child *probe = discovery->probes[backend];
        while (probe && probe->is_busy && !signal_caught())
            children_poll(&probe, 1, 1);
        if (probe)
            take_reply(discovery, backend, &probe->reply);
    }
    return true;
}

bool discovery_check(const struct discovery *discovery, struct error *error) {
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        if (discovery->has_failed[backend]) {
            error_set(error, "%s cannot start: %s", backends[backend]->name,
                      discovery->unavailable_reasons[backend]);
            error_hint(error, "nothing was measured; try again, or name the others with --backend");
            return error_blame_machine(error);
        }
    return true;
}

/* Results tell devices apart by name, and a machine often has several of one model. The number
 * comes first, where a shortened label keeps it. */
static void number_equal_names(struct arena *arena, device_list devices) {
    string_list names = {0}, repeated = {0};
    EACH(device, devices) {
        string_list *list = strings_find(names, device->name) < 0 ? &names : &repeated;
        LIST_ADD(arena, *list, device->name);
    }
    EACH(device, devices)
        if (strings_find(repeated, device->name) >= 0)
            device->name = arena_format(arena, "#%u %s", device->index, device->name);
}

/* The group that a list names. It is empty unless the backend has each of those devices. */
static device_group find_listed(struct discovery *discovery, enum backend_id backend,
                                string_list choices) {
    device_group group = {0};
    EACH(choice, choices) {
        const struct device_info *match =
            LIST_FIND(device, discovery->devices[backend], is_meant(device, *choice));
        if (!match || (group.count && !is_alike(match, group.items[0])))
            return (device_group){0};
        LIST_ADD(&discovery->arena, group, match);
    }
    return group;
}

static bool choose_listed(struct discovery *discovery, const char *list, struct error *error) {
    string_list choices = string_split(&discovery->arena, list, ", ");
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++) {
        if (!backends[backend]->has_device_choice || !discovery->chosen[backend])
            continue;
        device_group group = discovery->groups[backend] = find_listed(discovery, backend, choices);
        discovery->chosen[backend] = group.count ? group.items[0] : NULL;
        discovery->has_list |= group.count > 0;
        discovery->unavailable_reasons[backend] =
            arena_format(&discovery->arena, "it has no devices '%s' of one model", list);
    }
    if (discovery->has_list)
        return true;
    error_set(error, "--device: no backend of this experiment has devices '%s' of one model", list);
    return error_hint(error, "'ksweep devices' lists them");
}

/* A device's name may have a comma too. */
static bool is_list(const struct discovery *discovery, const char *choice) {
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        if (LIST_ANY(device, discovery->devices[backend], is_meant(device, choice)))
            return false;
    return strchr(choice, ',') != NULL;
}

bool discovery_choose(struct discovery *discovery, const char *choice, struct error *error) {
    discovery->chooses_all = !strcasecmp(choice, "all");
    for (enum backend_id backend = 0; discovery->chooses_all && backend < BACKEND_COUNT; backend++)
        number_equal_names(&discovery->arena, discovery->devices[backend]);
    if (discovery->chooses_all)
        return true;
    if (is_list(discovery, choice))
        return choose_listed(discovery, choice, error);
    bool found = false;
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++) {
        const struct device_info *match =
            LIST_FIND(device, discovery->devices[backend], is_meant(device, choice));
        found |= match != NULL;
        if (!backends[backend]->has_device_choice || !discovery->chosen[backend])
            continue;
        discovery->chosen[backend] = match;
        make_group(discovery, backend, choice);
        discovery->unavailable_reasons[backend] =
            arena_format(&discovery->arena, "none of its devices is '%s'", choice);
    }
    if (found)
        return true;
    error_set(error, "--device: no device of this experiment's backends is '%s'", choice);
    return error_hint(error, "'ksweep devices' lists them");
}

void discovery_release(struct discovery *discovery) {
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        if (discovery->probes[backend])
            child_dismiss(discovery->probes[backend]);
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        child_free(discovery->probes[backend]);
    arena_release(&discovery->arena);
    *discovery = (struct discovery){0};
}
