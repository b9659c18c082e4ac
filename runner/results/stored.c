/* run.json, read back: to resume a run, or to set it beside another shard. */
#include <math.h>

#include "backend/api/backend.h"
#include "base/file.h"
#include "results/folder.h"
#include "results/merge.h"

static bool explain_absence(const char *folder, struct arena *arena, struct error *error) {
    const char *latest = path_join(arena, folder, "latest");
    if (file_exists(path_join(arena, folder, JOURNAL_NAME))) {
        error_set(error, "the run in %s was stopped before it began", folder);
        return error_hint(error, "it measured nothing; run it again");
    }
    const char *script = path_join(arena, folder, SHARDS_NAME "/" JOB_SCRIPT_NAME);
    if (file_exists(script)) {
        error_set(error, "the shards in %s have not been merged yet", folder);
        return error_hint(error, "if their jobs are gone, run %s to submit them again", script);
    }
    error_set(error, "%s is not a results folder: it has no run.json", folder);
    return results_folder_has_begun(latest)
               ? error_hint(error, "did you mean %s?", latest)
               : error_hint(error, "name a folder such as results/NAME/latest");
}

bool provenance_read(struct provenance *provenance, const char *folder, struct error *error) {
    struct arena arena = {0};
    const char *path = path_join(&arena, folder, "run.json");
    json_error_t problem;
    bool ok = file_exists(path) || explain_absence(folder, &arena, error);
    provenance->root = ok ? json_load_file(path, 0, &problem) : NULL;
    ok = ok && (provenance->root || error_set(error, "%s: %s", path, problem.text));
    double version = json_get_number(provenance->root, "version");
    if (ok && version > RESULTS_FORMAT_VERSION)
        ok = error_set(error, "%s: results format %.0f is newer than this ksweep", path, version);
    ok = ok &&
         (provenance_experiment(provenance) || error_set(error, "%s names no experiment", path));
    arena_release(&arena);
    return ok;
}

enum sanitizing provenance_sanitizing(const struct provenance *provenance) {
    const char *name = json_get_text(json_object_get(provenance->root, "protocol"), "sanitize");
    int found = strings_find(STRINGS(sanitizing_names), name);
    return found < 0 ? SANITIZE_NONE : (enum sanitizing)found;
}

unsigned provenance_restarts(const struct provenance *provenance) {
    double restarts = json_get_number(json_object_get(provenance->root, "protocol"), "restarts");
    return (unsigned)fmin(fmax(restarts, 0), UINT16_MAX);
}

const char *provenance_experiment(const struct provenance *provenance) {
    return json_get_text(json_object_get(provenance->root, "experiment"), "path");
}

struct run_options provenance_options(const struct provenance *provenance, struct arena *arena) {
    const json_t *experiment = json_object_get(provenance->root, "experiment"),
                 *selection = json_object_get(provenance->root, "selection");
    return (struct run_options){
        json_to_strings(arena, json_object_get(experiment, "settings")),
        json_get_text(selection, "only"), json_get_text(selection, "backend"),
        json_get_text(selection, "device"), json_get_text(selection, "shard")};
}

/* The host's core count is left out: a kernel there gets the threads that it names, or none. */
static const char *describe_device(struct arena *arena, const json_t *device) {
    static const char *const keys[] = {"backend", "name", "driver", "target"};
    string_list metrics = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (json_get_text(device, keys[i]))
            strings_add_once(arena, &metrics, json_get_text(device, keys[i]));
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        if (backends[backend].has_blocks &&
            string_equal(json_get_text(device, "backend"), backends[backend].name))
            LIST_ADD(arena, metrics,
                     arena_format(arena, "%.0f compute units",
                                  json_get_number(device, limit_names[LIMIT_COMPUTE_UNITS])));
    return device ? arena_format(arena, "[%s]", strings_join(arena, metrics, ", ")) : "none";
}

const char *provenance_device_change(const struct provenance *old, const struct provenance *new,
                                     struct arena *arena) {
    const json_t *olds = json_object_get(old->root, "devices"),
                 *news = json_object_get(new->root, "devices");
    for (size_t i = 0; i < json_array_size(olds) || i < json_array_size(news); i++) {
        const char *before = describe_device(arena, json_array_get(olds, i)),
                   *after = describe_device(arena, json_array_get(news, i));
        if (!string_equal(before, after))
            return arena_format(arena, "%s against %s", before, after);
    }
    return NULL;
}
