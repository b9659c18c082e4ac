/* inputs/ mirrors the tree under the deepest folder that holds every file used. */
#include <inttypes.h>
#include <string.h>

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

static bool keep(struct provenance *provenance, const char *folder, const char *relative,
                 struct file_view contents, struct error *error) {
    struct arena arena = {0};
    const char *name = arena_format(&arena, "inputs/%s", relative),
               *path = path_join(&arena, folder, name);
    json_put_text(
        json_object_get(provenance->root, "sources"), name,
        arena_format(&arena, "xxh3:%016" PRIx64, hash_bytes(0, contents.bytes, contents.size)));
    bool ok = contents.size > LARGEST_COPY_BYTES ||
              (folder_create(path_folder(&arena, path), error) &&
               file_write(path, contents.bytes, contents.size, error));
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
        provenance, folder, own + root,
        (struct file_view){(const unsigned char *)experiment->text, experiment->text_size}, error);
    EACH(file, files) {
        struct file_view view = {0};
        ok = ok && file_view_init(&view, *file, error) &&
             keep(provenance, folder, *file + root, view, error);
        file_view_release(&view);
    }
    arena_release(&arena);
    return ok;
}
