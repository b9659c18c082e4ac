/* inputs/ mirrors the tree under the deepest folder that holds every file used. */
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "results/provenance.h"

enum { LARGEST_COPY_BYTES = 16 << 20 };

/* The length of that folder's path, with its last slash. */
static size_t common_root(const char *experiment, string_list files) {
    size_t length = (size_t)(path_name(experiment) - experiment);
    EACH(file, files)
        while (length > 1 &&
               (strncmp(*file, experiment, length) != 0 || experiment[length - 1] != '/'))
            length--;
    return length;
}

static const char *hash_of(struct arena *arena, struct file_view contents) {
    return arena_format(arena, "xxh3:%016" PRIx64, hash_bytes(0, contents.bytes, contents.size));
}

/* Where a link cannot be made the run goes on, and only `resume` will miss the file. */
static bool store(struct arena *arena, const char *original, struct file_view contents,
                  const char *path, struct error *error) {
    if (!folder_create(path_folder(arena, path), error))
        return false;
    if (contents.size <= LARGEST_COPY_BYTES)
        return file_write(path, contents.bytes, contents.size, error);
    const char *target = path_resolve(arena, original);
    (void)!(target && symlink(target, path));
    return true;
}

static bool keep(struct provenance *provenance, const char *folder, const char *file, size_t root,
                 struct file_view contents, struct error *error) {
    struct arena arena = {0};
    const char *name = arena_format(&arena, "inputs/%s", file + root);
    json_put_text(json_object_get(provenance->root, "sources"), name, hash_of(&arena, contents));
    bool ok = store(&arena, file, contents, path_join(&arena, folder, name), error);
    arena_release(&arena);
    return ok;
}

bool provenance_keep_inputs(struct provenance *provenance, const struct experiment *experiment,
                            string_list files, const char *folder, struct error *error) {
    struct arena arena = {0};
    const char *own = path_join(&arena, experiment->folder, path_name(experiment->path));
    size_t root = common_root(own, files);
    json_put_text(json_object_get(provenance->root, "experiment"), "path",
                  arena_format(&arena, "inputs/%s", own + root));
    bool ok = keep(
        provenance, folder, own, root,
        (struct file_view){(const unsigned char *)experiment->text, experiment->text_size}, error);
    EACH(file, files) {
        struct file_view view = {0};
        ok = ok && file_view_init(&view, *file, error) &&
             keep(provenance, folder, *file, root, view, error);
        file_view_release(&view);
    }
    arena_release(&arena);
    return ok;
}

static const char *hash_of_file(struct arena *arena, const char *path, struct error *error) {
    struct file_view view = {0};
    const char *hash = file_view_init(&view, path, error) ? hash_of(arena, view) : NULL;
    file_view_release(&view);
    return hash;
}

static bool has_changed(const char *path, struct error *error) {
    error_set(error, "%s has changed since the run began", path);
    return error_hint(error, "put it back as it was, or start a new run");
}

/* A file from outside the mirrored tree has no place there, and stays where it is. */
bool provenance_add_inputs(struct provenance *provenance, const struct experiment *experiment,
                           string_list files, const char *folder, struct error *error) {
    struct arena arena = {0};
    const char *own = path_join(&arena, experiment->folder, path_name(experiment->path));
    size_t root = strlen(own) + strlen("inputs/") - strlen(provenance_experiment(provenance));
    bool ok = true;
    EACH(file, files) {
        if (!ok || strncmp(*file, own, root) != 0)
            continue;
        const char *known = json_get_text(json_object_get(provenance->root, "sources"),
                                          arena_format(&arena, "inputs/%s", *file + root));
        struct file_view view = {0};
        ok = file_view_init(&view, *file, error) &&
             (known ? string_equal(known, hash_of(&arena, view)) || has_changed(*file, error)
                    : keep(provenance, folder, *file, root, view, error) &&
                          provenance_write(provenance, folder, error));
        file_view_release(&view);
    }
    arena_release(&arena);
    return ok;
}

bool provenance_check_inputs(const struct provenance *provenance, const char *folder,
                             struct error *error) {
    struct arena arena = {0};
    const char *name;
    json_t *stored;
    bool ok = true;
    json_object_foreach(json_object_get(provenance->root, "sources"), name, stored) {
        const char *path = path_join(&arena, folder, name),
                   *hash = ok ? hash_of_file(&arena, path, error) : NULL;
        ok = hash && (string_equal(hash, json_string_value(stored)) || has_changed(path, error));
    }
    arena_release(&arena);
    return ok;
}

/* An absolute path in the experiment leads past inputs/ to the original. */
bool provenance_check_files(const struct provenance *provenance, string_list files,
                            struct error *error) {
    struct arena arena = {0};
    struct hash_index known = {0};
    size_t unused;
    const char *name;
    json_t *stored;
    json_object_foreach(json_object_get(provenance->root, "sources"), name, stored)
        hash_index_add(&known, hash_string(0, json_string_value(stored)), 0);
    bool ok = true;
    EACH(file, files) {
        const char *hash = ok ? hash_of_file(&arena, *file, error) : NULL;
        ok = hash &&
             (hash_index_find(&known, hash_string(0, hash), &unused) || has_changed(*file, error));
    }
    hash_index_release(&known);
    arena_release(&arena);
    return ok;
}

bool provenance_copy_inputs(const struct provenance *provenance, const char *from, const char *to,
                            struct error *error) {
    struct arena arena = {0};
    const char *name;
    json_t *unused;
    bool ok = true;
    json_object_foreach(json_object_get(provenance->root, "sources"), name, unused) {
        const char *original = path_join(&arena, from, name);
        struct file_view view = {0};
        if (ok && (!string_starts(name, "inputs/") || strstr(name, "/../")))
            ok = error_set(error, "%s/run.json names a source outside inputs/: %s", from, name);
        if (ok && file_exists(original)) /* a large one may be on another machine */
            ok = file_view_init(&view, original, error) &&
                 store(&arena, original, view, path_join(&arena, to, name), error);
        file_view_release(&view);
    }
    arena_release(&arena);
    return ok;
}
