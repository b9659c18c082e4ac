#include "plan/inputs/files.h"

#include <string.h>

#include <stdlib.h>
#include <strings.h>

#include "base/file.h"
#include "job/npy.h"
#include "plan/inputs/includes.h"
#include "plan/inputs/libraries.h"

/* A source is scanned once for each set of flags and libs. */
static uint64_t tree_key(const struct program *program) {
    uint64_t key = hash_string(program->flags.count, program->source);
    EACH(path, program->joined)
        key = hash_string(key + 1, *path);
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
    /* The scan depends on the macros only if an #include may name its file through one. */
    struct program without_macros = {.language = program->language,
                                     .source = program->source,
                                     .joined = program->joined,
                                     .libs = program->libs};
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
    error_at(error, at, "%s", error->message);
    if (!file_exists(full))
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

static bool has_extension(const char *path, const char *extension) {
    return strcasecmp(path_extension(path), extension) == 0;
}

static void take_shape(struct data_header *data, const struct npy_header *npy) {
    size_t joined = npy->rank > MAX_RANK ? npy->rank - MAX_RANK : 0;
    data->rank = npy->rank ? npy->rank - joined : 1;
    data->shape[0] = 1;
    for (size_t i = 0; i < npy->rank; i++)
        if (i <= joined)
            data->shape[0] *= npy->shape[i];
        else
            data->shape[i - joined] = npy->shape[i];
}

static bool read_header(struct files *files, const char *path, struct data_header *data,
                        struct error *error) {
    struct file_view view = {0};
    if (!file_view_init(&view, path_join(files->arena, files->folder, path), error))
        return false;
    struct npy_header npy = {0};
    bool is_npy = npy_has_magic(view) || has_extension(path, ".npy");
    bool ok = !is_npy || npy_read_header(view, &npy, error);
    *data =
        (struct data_header){arena_string(files->arena, path), npy.offset, view.size - npy.offset,
                             .npy_type = is_npy ? arena_string(files->arena, npy.type) : NULL};
    take_shape(data, &npy);
    file_view_release(&view);
    return ok || error_set(error, "cannot use %s: %s", path, error->message);
}

/* A text file or an archive can have the right size by chance: "0.5\n" is as long as a float. */
static bool check_raw(const char *path, const struct buffer *buffer, struct location at,
                      struct error *error) {
    static const char *const extensions[] = {".csv", ".tsv", ".txt", ".json", ".xlsx", ".npz",
                                             ".gz",  ".zip", ".mat", ".h5",   ".pt",   ".pkl"};
    const struct dtype_info *type = &dtypes[buffer->type];
    for (size_t i = 0; type->size > 1 && i < COUNT_OF(extensions); i++)
        if (has_extension(path, extensions[i])) {
            error_at(error, at, "the bytes of a %s file are not elements of %s", extensions[i],
                     type->name);
            return error_hint(error, "save the array with numpy.save, or raw under a name that "
                                     "ends in .bin");
        }
    return true;
}

static bool check_type(const struct data_header *data, const char *path,
                       const struct buffer *buffer, struct location at, struct error *error) {
    const struct dtype_info *wanted = &dtypes[buffer->type];
    const char *code = data->npy_type;
    if (npy_holds(code, buffer->type))
        return true;
    enum dtype type;
    const char *held = npy_element_type(code, &type) ? dtypes[type].name : code;
    error_at(error, at, "%s holds %s, and the buffer '%s' is of %s", path, held, buffer->name,
             wanted->name);
    if (wanted->is_real && wanted->size == 1)
        return error_hint(error, "save its bits with .view('u1'), or change the buffer's type");
    return error_hint(error, "save it with .astype('%s'), or change the buffer's type",
                      wanted->npy);
}

const struct data_header *files_header(struct files *files, const char *path, struct error *error) {
    size_t position;
    if (!hash_index_find(&files->data_index, hash_string(0, path), &position)) {
        struct data_header header;
        if (!read_header(files, path, &header, error))
            return NULL;
        position = hash_index_add(&files->data_index, hash_string(0, path), files->data.count);
        LIST_ADD(files->arena, files->data, header);
    }
    return &files->data.items[position];
}

bool files_data(struct files *files, const char *path, const struct buffer *buffer,
                struct location at, size_t *offset, struct error *error) {
    const struct data_header *data = files_header(files, path, error);
    if (!data)
        return error_at(error, at, "%s", error->message);
    *offset = data->offset;
    if (data->npy_type ? !check_type(data, path, buffer, at, error)
                       : !check_raw(path, buffer, at, error))
        return false;
    if (data->npy_type && buffer->rank > 1 && data->rank == buffer->rank &&
        data->size == buffer_bytes(buffer) &&
        memcmp(data->shape, buffer->shape, data->rank * sizeof *data->shape) != 0) {
        error_at(error, at, "%s has another shape than the buffer '%s'", path, buffer->name);
        return error_hint(error,
                          "transpose the array, or save it with .ravel() if its order is right");
    }
    return data->size == buffer_bytes(buffer) ||
           error_at(error, at, "%s holds %.15g elements, and the buffer '%s' has %zu", path,
                    (double)data->size / (double)dtypes[buffer->type].size, buffer->name,
                    buffer->count);
}
