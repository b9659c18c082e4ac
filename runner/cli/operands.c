#include "cli/operands.h"

#include <string.h>

#include "base/file.h"
#include "experiment/experiment.h"
#include "results/folder.h"

enum { MAX_DEPTH = 4 };
static const char LIST_NAME[] = "ksweep-suite.txt";

static int by_name(const void *a, const void *b) {
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

/* Without hidden ones, such as the files that macOS and editors leave beside others. */
static string_list sorted_entries(struct arena *arena, const char *folder) {
    string_list names = folder_list(arena, folder);
    LIST_KEEP(name, names, **name != '.');
    LIST_SORT(names, by_name);
    return names;
}

/* Adds the files that it includes to `parts`, and the file itself if it only says how to report. */
static void find_parts(struct arena *arena, const char *path, string_list *parts) {
    struct experiment experiment;
    bool is_sound = experiment_init(&experiment, path, (string_list){0}, &(struct error){0});
    EACH(included, experiment.included)
        if (experiment.root) /* not so if files include each other */
            LIST_ADD(arena, *parts,
                     path_resolve(arena, path_join(arena, experiment.folder, *included)));
    if (is_sound && !experiment_has_code(&experiment))
        LIST_ADD(arena, *parts, path_resolve(arena, path));
    experiment_release(&experiment);
}

static bool add_experiments(struct arena *arena, const char *folder, string_list *paths,
                            struct error *error) {
    static const char *const extensions[] = {".yaml", ".yml"};
    string_list names = sorted_entries(arena, folder), parts = {0}, left_out = {0};
    LIST_KEEP(name, names, strings_spelling(STRINGS(extensions), path_extension(*name)));
    EACH(name, names)
        find_parts(arena, path_join(arena, folder, *name), &parts);
    EACH(name, names) {
        const char *path = path_join(arena, folder, *name), *resolved = path_resolve(arena, path);
        string_list *list = resolved && strings_find(parts, resolved) >= 0 ? &left_out : paths;
        LIST_ADD(arena, *list, path);
    }
    if (left_out.count == names.count) {
        error_set(error, "%s has no experiment", folder);
        return error_hint(error,
                          "an experiment is a .yaml file with a 'source', which no other includes");
    }
    if (left_out.count)
        fprintf(stderr, "Not run by themselves, since they are included or have no kernel: %s\n",
                strings_join(arena, left_out, ", "));
    return true;
}

static const char *without_last_slashes(struct arena *arena, const char *path) {
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return arena_copy(arena, path, length);
}

bool operands_find_experiments(struct arena *arena, string_list operands, string_list *paths,
                               struct error *error) {
    *paths = (string_list){0};
    EACH(operand, operands)
        if (!folder_exists(*operand))
            LIST_ADD(arena, *paths, *operand);
        else if (!add_experiments(arena, without_last_slashes(arena, *operand), paths, error))
            return false;
    return true;
}

/* A folder that is still being written, or merged, counts as a run too. */
static bool is_run(struct arena *arena, const char *folder) {
    return results_folder_has_begun(folder) ||
           file_exists(path_join(arena, folder, JOURNAL_NAME)) ||
           file_exists(path_join(arena, folder, SHARDS_NAME "/" JOB_SCRIPT_NAME));
}

static void add_runs(struct arena *arena, const char *folder, int depth, string_list *runs) {
    if (is_run(arena, folder)) {
        if (results_folder_has_begun(folder))
            LIST_ADD(arena, *runs, folder);
        return;
    }
    string_list names = sorted_entries(arena, folder);
    EACH(name, names)
        if (depth < MAX_DEPTH && !string_equal(*name, "latest"))
            add_runs(arena, path_join(arena, folder, *name), depth + 1, runs);
}

string_list operands_find_runs(struct arena *arena, const char *folder) {
    string_list runs = {0};
    add_runs(arena, without_last_slashes(arena, folder), 0, &runs);
    if (!runs.count)
        LIST_ADD(arena, runs, folder);
    return runs;
}

const char *operands_member_path(struct arena *arena, const char *folder, const char *name) {
    const char *path = path_join(arena, without_last_slashes(arena, folder), name),
               *latest = path_join(arena, path, "latest");
    return results_folder_has_begun(latest) ? latest : path;
}

string_list operands_find_members(struct arena *arena, const char *folder) {
    if (is_run(arena, folder) || folder_exists(path_join(arena, folder, "latest")))
        return (string_list){0};
    string_list names = sorted_entries(arena, folder);
    LIST_KEEP(name, names, results_folder_has_begun(operands_member_path(arena, folder, *name)));
    return names;
}

bool operands_list_members(struct arena *arena, const char *folder, string_list names,
                           struct error *error) {
    const char *text = arena_format(arena, "%s\n", strings_join(arena, names, "\n"));
    return folder_create(folder, error) &&
           file_write(path_join(arena, folder, LIST_NAME), text, strlen(text), error);
}

string_list operands_find_missing(struct arena *arena, const char *folder) {
    struct text list = {0};
    if (!is_run(arena, folder))
        file_read(path_join(arena, folder, LIST_NAME), &list, &(struct error){0});
    string_list paths = string_split(arena, text_finish(&list, arena), "\n");
    EACH(path, paths)
        *path = operands_member_path(arena, folder, *path);
    LIST_KEEP(path, paths, !results_folder_has_begun(*path));
    return paths;
}
