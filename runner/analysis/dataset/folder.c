#include "analysis/dataset/folder.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "results/derive.h"
#include "results/journal.h"

bool results_folder_init(struct results_folder *folder, const char *path, struct error *error) {
    *folder = (struct results_folder){0};
    struct arena *arena = &folder->arena;
    while (path[0] && path[1] && string_ends(path, "/"))
        path = arena_copy(arena, path, strlen(path) - 1);
    folder->path = path;
    if (!run_json_read(&folder->run, path, error))
        return false;
    if (!folder->run.name)
        return error_set(error, "%s/run.json names no experiment", path);
    if (!journal_read(path_join(arena, path, JOURNAL_NAME), &folder->results, error))
        return false;
    dataset_init(&folder->data, &folder->results, arena);
    folder->data.is_unfinished =
        results_are_unfinished(&folder->results, folder->run.restarts, folder->run.sanitizing);
    return true;
}

void results_folder_release(struct results_folder *folder) {
    run_json_release(&folder->run);
    results_release(&folder->results);
    arena_release(&folder->arena);
    *folder = (struct results_folder){0};
}

double results_folder_limit(const struct results_folder *folder, const struct row *row,
                            enum limit limit) {
    const struct value *parameters = row->summary.parameters;
    EACH(device, folder->run.devices)
        if (value_equal(parameters[PARAMETER_BACKEND], value_word(device->backend)) &&
            value_equal(parameters[PARAMETER_DEVICE], value_word(device->name)))
            return device->limits[limit];
    return NAN;
}
