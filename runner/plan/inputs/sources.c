/* Each source is scanned once for each set of flags and libs. Macros count only if one may name an
 * include. */
#include <stdlib.h>

#include "base/file.h"
#include "plan/inputs/files.h"
#include "plan/inputs/includes.h"
#include "plan/inputs/libraries.h"

static uint64_t tree_key(const struct program *program) {
    uint64_t key = hash_string(program->flags.count, program->source);
    EACH(flag, program->flags)
        key = hash_string(key, *flag);
    EACH(lib, program->libs)
        key = hash_string(key, *lib);
    EACH(define, program->defines)
        if (define->value.kind == VALUE_WORD)
            key = hash_string(key, define->value.word);
    return key;
}

static const struct source_tree *tree_of(struct files *files, const struct program *program,
                                         struct error *error) {
    size_t position;
    if (hash_index_find(&files->source_index, tree_key(program), &position))
        return files->sources.items[position];
    struct source_tree *tree = arena_new(files->arena, 1, sizeof *tree);
    if (!includes_scan(files->arena, files->folder, program, tree, error))
        return NULL;
    tree->libraries = libraries_find(files->arena, files->folder, program);
    hash_index_add(&files->source_index, tree_key(program), files->sources.count);
    LIST_ADD(files->arena, files->sources, tree);
    return tree;
}

const struct source_tree *files_source(struct files *files, const struct program *program,
                                       struct location at, struct error *error) {
    struct program without_macros = {.source = program->source, .libs = program->libs};
    EACH(flag, program->flags)
        if (!string_starts(*flag, "-D"))
            LIST_ADD(NULL, without_macros.flags, *flag);
    const struct source_tree *tree = tree_of(files, &without_macros, error);
    free(without_macros.flags.items);
    if (tree && tree->has_computed_include)
        tree = tree_of(files, program, error);
    if (tree)
        return tree;
    const char *full = path_join(files->arena, files->folder, program->source);
    if (file_exists(full)) {
        error_at(error, at, "%s", error->message);
        return NULL;
    }
    error_at(error, at, "there is no file '%s'", program->source);
    error_hint(error, "paths start from the experiment file's folder, so this is %s", full);
    return NULL;
}

static void add_once(struct hash_index *seen, const char *path, struct arena *arena,
                     string_list *paths) {
    if (hash_index_add(seen, hash_string(0, path), paths->count) == paths->count)
        LIST_ADD(arena, *paths, path);
}

string_list files_take_new(struct files *files, struct arena *arena) {
    string_list paths = {0};
    struct hash_index seen = {0};
    for (; files->sources_taken < files->sources.count; files->sources_taken++) {
        const struct source_tree *tree = files->sources.items[files->sources_taken];
        EACH(path, tree->files)
            add_once(&seen, *path, arena, &paths);
        EACH(path, tree->libraries)
            add_once(&seen, *path, arena, &paths);
    }
    for (; files->data_taken < files->data.count; files->data_taken++)
        add_once(&seen, files->data.items[files->data_taken].path, arena, &paths);
    hash_index_release(&seen);
    EACH(path, paths)
        *path = path_join(arena, files->folder, *path);
    return paths;
}

void files_release(struct files *files) {
    hash_index_release(&files->source_index);
    hash_index_release(&files->data_index);
}
