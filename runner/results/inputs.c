#include "results/inputs.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "results/json.h"

enum { MAX_COPY_BYTES = 16 << 20 };

static size_t shorten_root(const char *experiment, size_t length, const char *path) {
    while (length > 1 && (strncmp(path, experiment, length) != 0 || experiment[length - 1] != '/'))
        length--;
    return length;
}

/* The length, with its last slash, of the deepest folder that holds the experiment and all files.
 * No ".." in a file's path leaves that folder. */
static size_t common_root(struct arena *arena, const char *experiment, string_list files) {
    size_t length = (size_t)(path_name(experiment) - experiment);
    EACH(file, files) {
        length = shorten_root(experiment, length, path_normalize(arena, *file));
        for (const char *up = *file; (up = strstr(up, "/../")); up++) {
            const char *above = arena_copy(arena, *file, (size_t)(up - *file) + strlen("/.."));
            length = shorten_root(experiment, length,
                                  arena_format(arena, "%s/", path_normalize(arena, above)));
        }
    }
    return length;
}

static const char *hash_text(struct arena *arena, uint64_t hash) {
    return arena_format(arena, "xxh3:%016" PRIx64, hash);
}

/* inputs/ has folders where the user has links, so a file's place follows from its path's text. */
static const char *name_of(struct arena *arena, const char *file, size_t root) {
    return arena_format(arena, "inputs/%s", path_normalize(arena, file) + root);
}

/* Where a link cannot be made the run goes on, and only `resume` will miss the file. */
static bool store(struct arena *arena, const char *original, struct file_view contents,
                  const char *path, struct error *error) {
    if (!folder_create(path_folder(arena, path), error))
        return false;
    if (contents.size <= MAX_COPY_BYTES)
        return file_write(path, contents.bytes, contents.size, error);
    const char *target = path_resolve(arena, original);
    (void)!(target && symlink(target, path));
    return true;
}

static bool keep(struct run_json *run, const char *folder, const char *file, size_t root,
                 struct file_view contents, struct error *error) {
    struct arena arena = {0};
    json_t *sources = json_object_get(run->root, "sources");
    const char *name = name_of(&arena, file, root),
               *hash = hash_text(&arena, hash_bytes(0, contents.bytes, contents.size)),
               *known = json_get_text(sources, name);
    bool ok = !known || string_equal(known, hash);
    if (!ok) {
        error_set(error, "%s and another file would both be kept as %s", file, name);
        error_hint(error, "a \"..\" goes through a link; name that folder by its real path");
    }
    /* A path can only go up from a folder that is there. */
    if (ok && strncmp(file, path_normalize(&arena, file), root) == 0)
        ok = folder_create(
            path_folder(&arena, arena_format(&arena, "%s/inputs/%s", folder, file + root)), error);
    if (ok && !known) {
        json_put_text(sources, name, hash);
        run->has_changes = true;
        ok = store(&arena, file, contents, path_join(&arena, folder, name), error);
    }
    arena_release(&arena);
    return ok;
}

static bool keep_file(struct run_json *run, const char *folder, const char *file, size_t root,
                      struct error *error) {
    struct file_view view;
    bool ok = file_view_init(&view, file, error) && keep(run, folder, file, root, view, error);
    file_view_release(&view);
    return ok;
}

bool inputs_folder_create(struct run_json *run, const struct experiment *experiment,
                          string_list files, const char *folder, struct error *error) {
    struct arena arena = {0};
    const char *own = path_join(&arena, experiment->folder, path_name(experiment->path));
    size_t root = common_root(&arena, own, files);
    json_t *stored = json_object_get(run->root, "experiment");
    json_put_text(stored, "path", arena_format(&arena, "inputs/%s", own + root));
    run->path = json_get_text(stored, "path");
    bool ok = keep(
        run, folder, own, root,
        (struct file_view){(const unsigned char *)experiment->text, experiment->text_size}, error);
    EACH(file, files)
        ok = ok && keep_file(run, folder, *file, root, error);
    arena_release(&arena);
    return ok;
}

static const char *hash_of_file(struct arena *arena, const char *path, struct error *error) {
    uint64_t hash;
    return file_hash(path, &hash, error) ? hash_text(arena, hash) : NULL;
}

static bool has_changed(const char *path, struct error *error) {
    error_set(error, "%s has changed since the run began", path);
    return error_hint(error, "put it back as it was, or start a new run");
}

/* The length of the mirrored folder's path, or 0 if the file is outside it and has no place. */
static size_t root_around(struct arena *arena, const struct run_json *run,
                          const struct experiment *experiment, const char *file) {
    const char *own = path_join(arena, experiment->folder, path_name(experiment->path));
    size_t root = strlen(own) + strlen("inputs/") - strlen(run->path);
    return common_root(arena, own, (string_list){&file, 1, 0}) >= root ? root : 0;
}

static const char *source_hash(const struct run_json *run, const char *name) {
    return json_get_text(json_object_get(run->root, "sources"), name);
}

static bool has_hash(struct arena *arena, const char *path, const char *wanted,
                     struct error *error) {
    const char *hash = hash_of_file(arena, path, error);
    return hash && (string_equal(hash, wanted) || has_changed(path, error));
}

bool inputs_folder_add(struct run_json *run, const struct experiment *experiment, string_list files,
                       const char *folder, struct error *error) {
    struct arena arena = {0};
    bool ok = true;
    EACH(file, files) {
        size_t root = root_around(&arena, run, experiment, *file);
        if (!ok || !root)
            continue;
        const char *known = source_hash(run, name_of(&arena, *file, root));
        ok = known
                 ? has_hash(&arena, *file, known, error)
                 : keep_file(run, folder, *file, root, error) && run_json_write(run, folder, error);
    }
    arena_release(&arena);
    return ok;
}

bool inputs_folder_add_dependency(struct run_json *run, const struct experiment *experiment,
                                  const char *folder, const char *path, uint64_t contents_hash,
                                  struct arena *arena, struct error *error) {
    const char *hash = hash_text(arena, contents_hash);
    json_t *dependencies = json_object_get(run->root, "dependencies");
    const char *file = path_join(arena, experiment->folder, path), *name = path;
    size_t root = *path == '/' ? 0 : root_around(arena, run, experiment, file);
    if (root)
        name = name_of(arena, file, root);
    if (root && !source_hash(run, name)) {
        if (!keep_file(run, folder, file, root, error))
            return false;
        json_put_text(dependencies, name, source_hash(run, name));
    }
    const char *known = root ? source_hash(run, name) : json_get_text(dependencies, name);
    if (!known)
        json_put_text(dependencies, name, hash);
    run->has_changes |= !known;
    return !known || string_equal(known, hash) || has_changed(file, error);
}

bool inputs_folder_check(const struct run_json *run, const char *folder, struct error *error) {
    struct arena arena = {0};
    const char *name;
    json_t *stored;
    bool ok = true;
    json_object_foreach(json_object_get(run->root, "sources"), name, stored)
        ok = ok &&
             has_hash(&arena, path_join(&arena, folder, name), json_string_value(stored), error);
    arena_release(&arena);
    return ok;
}

/* The hashes that run.json has under names that end `path`, or all of them for a NULL path. */
static string_list recorded_hashes(struct arena *arena, const struct run_json *run,
                                   const char *path) {
    static const char *const sections[] = {"sources", "dependencies"};
    string_list hashes = {0};
    const char *name;
    json_t *stored;
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        json_object_foreach(json_object_get(run->root, sections[i]), name, stored) {
            const char *end = name + (string_starts(name, "inputs/") ? strlen("inputs") : 0);
            if (!path || string_ends(path, path_normalize(arena, end)))
                LIST_ADD(arena, hashes, json_string_value(stored));
        }
    return hashes;
}

/* An absolute path in the experiment leads past inputs/ to the original. A file that was recorded
 * under another name, through a link, is known by its contents alone. */
bool inputs_folder_check_files(const struct run_json *run, string_list files, struct error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < files.count; i++) {
        struct arena arena = {0};
        const char *file = files.items[i], *hash = hash_of_file(&arena, file, error);
        string_list hashes = recorded_hashes(&arena, run, path_normalize(&arena, file));
        if (!hashes.count)
            hashes = recorded_hashes(&arena, run, NULL);
        const char *real = path_resolve(&arena, file);
        ok = hash && (strings_find(hashes, hash) >= 0 || has_changed(real ? real : file, error));
        arena_release(&arena);
    }
    return ok;
}

/* The path from the experiment's folder to a file of inputs/. */
static const char *path_to(struct arena *arena, const char *experiment, const char *name) {
    size_t shared = shorten_root(experiment, (size_t)(path_name(experiment) - experiment), name);
    const char *path = name + shared;
    for (const char *next = experiment + shared; (next = strchr(next, '/')); next++)
        path = path_join(arena, "..", path);
    return path;
}

bool inputs_folder_check_originals(const struct run_json *run, const struct experiment *copy,
                                   string_list files, const char *original, struct error *error) {
    struct arena arena = {0};
    const char *stored = run->path, *name, *folder = path_folder(&arena, original);
    string_list paths = {0}; /* from the experiment's folder */
    const json_t *unused;
    EACH(file, files)
        if (string_starts(*file, copy->folder))
            LIST_ADD(&arena, paths, *file + strlen(copy->folder) + 1);
    json_object_foreach(json_object_get(run->root, "dependencies"), name, unused)
        if (source_hash(run, name))
            LIST_ADD(&arena, paths, path_to(&arena, stored, name));
    bool ok = has_hash(&arena, original, source_hash(run, stored), error);
    EACH(path, paths) {
        const char *kept =
            ok ? hash_of_file(&arena, path_join(&arena, copy->folder, *path), error) : NULL;
        ok = kept && has_hash(&arena, path_join(&arena, folder, *path), kept, error);
    }
    arena_release(&arena);
    return ok;
}

bool inputs_folder_copy(const struct run_json *run, const char *from, const char *to,
                        struct error *error) {
    struct arena arena = {0};
    const char *name;
    json_t *unused;
    bool ok = true;
    json_object_foreach(json_object_get(run->root, "sources"), name, unused) {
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

double inputs_folder_bytes(const struct run_json *run, const char *folder) {
    struct arena arena = {0};
    const char *name;
    const json_t *unused;
    double bytes = 0;
    json_object_foreach(json_object_get(run->root, "sources"), name, unused) {
        struct stat status;
        bytes +=
            stat(path_join(&arena, folder, name), &status) == 0 ? (double)status.st_size : INFINITY;
    }
    arena_release(&arena);
    return bytes;
}
