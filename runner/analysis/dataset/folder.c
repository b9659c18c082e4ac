#include "analysis/dataset/folder.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "results/journal.h"
#include "results/run_json.h"

bool results_folder_init(struct results_folder *folder, const char *path, struct error *error) {
    *folder = (struct results_folder){0};
    struct arena *arena = &folder->arena;
    while (path[0] && path[1] && string_ends(path, "/"))
        path = arena_copy(arena, path, strlen(path) - 1);
    folder->path = path;
    struct provenance provenance = {0};
    bool ok = provenance_read(&provenance, path, error);
    folder->run = provenance.root;
    folder->name = json_get_text(json_object_get(folder->run, "experiment"), "name");
    if (ok && !folder->name)
        return error_set(error, "%s/run.json names no experiment", path);
    if (!ok || !journal_read(path_join(arena, path, JOURNAL_NAME), &folder->results, error))
        return false;
    dataset_init(&folder->data, &folder->results, arena);
    folder->data.is_unfinished = results_are_unfinished(
        &folder->results, provenance_restarts(&provenance), provenance_sanitizing(&provenance));
    return true;
}

void results_folder_release(struct results_folder *folder) {
    json_decref(folder->run);
    results_release(&folder->results);
    arena_release(&folder->arena);
    *folder = (struct results_folder){0};
}

bool results_folder_experiment(struct results_folder *folder, struct experiment *experiment,
                               struct error *error) {
    const json_t *stored = json_object_get(folder->run, "experiment");
    return experiment_init(
        experiment, path_join(&folder->arena, folder->path, json_get_text(stored, "path")),
        json_to_strings(&folder->arena, json_object_get(stored, "settings")), error);
}

double results_folder_limit(const struct results_folder *folder, const struct row *row,
                            enum limit limit) {
    const json_t *devices = json_object_get(folder->run, "devices");
    const struct value *settings = row->summary.parameters;
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        if (value_equal(settings[PARAMETER_BACKEND],
                        value_word(json_get_text(device, "backend"))) &&
            value_equal(settings[PARAMETER_DEVICE], value_word(json_get_text(device, "name"))))
            return json_get_number(device, limit_names[limit]);
    }
    return NAN;
}

/* A scalar, or a list of them with spaces between. */
static const char *plain(struct arena *arena, const json_t *json) {
    if (json_is_boolean(json))
        return json_is_true(json) ? "yes" : "no";
    if (!json_is_array(json))
        return value_string(arena, json_to_value(json));
    struct text text = {0};
    for (size_t i = 0; i < json_array_size(json); i++)
        text_add_item(&text, " ", plain(arena, json_array_get(json, i)));
    return text_finish(&text, arena);
}

static void add_line(struct arena *arena, provenance_lines *lines, const char *name,
                     const char *value) {
    static const char *const incidental[] = {"command", "started", "experiment path"};
    if (*value)
        LIST_ADD(
            arena, *lines,
            (struct provenance_line){name, value, strings_find(STRINGS(incidental), name) >= 0});
}

/* Devices and compilers are named by backend rather than by position, so that runs line up. */
static const char *item_name(struct arena *arena, const json_t *list, size_t index) {
    const char *backend = json_get_text(json_array_get(list, index), "backend");
    size_t number = 1;
    for (size_t i = 0; i < index; i++)
        number += string_equal(backend, json_get_text(json_array_get(list, i), "backend"));
    return number > 1 || !backend ? arena_format(arena, "%s#%zu", backend ? backend : "", number)
                                  : backend;
}

static void flatten(struct arena *arena, provenance_lines *lines, const char *name, json_t *json,
                    bool is_item) {
    const char *key;
    json_t *member;
    if (json_is_object(json)) {
        json_object_foreach(json, key, member)
            if (!is_item || !string_equal(key, "backend")) /* an item is named by its backend */
                flatten(arena, lines, *name ? arena_format(arena, "%s %s", name, key) : key, member,
                        false);
    } else if (json_is_object(json_array_get(json, 0))) {
        for (size_t i = 0; i < json_array_size(json); i++)
            flatten(arena, lines, arena_format(arena, "%s %s", name, item_name(arena, json, i)),
                    json_array_get(json, i), true);
    } else {
        add_line(arena, lines, name, plain(arena, json));
    }
}

provenance_lines results_folder_provenance(struct results_folder *folder) {
    provenance_lines lines = {0};
    flatten(&folder->arena, &lines, "", folder->run, false);
    return lines;
}
