#include "results/folder.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"

static bool check_empty(const char *folder, struct error *error) {
    DIR *listing = opendir(folder);
    if (!listing)
        return error_errno(error, "cannot use %s", folder);
    bool is_empty = true;
    for (struct dirent *entry; (entry = readdir(listing));)
        is_empty &= string_equal(entry->d_name, ".") || string_equal(entry->d_name, "..");
    closedir(listing);
    if (is_empty)
        return true;
    error_set(error, "%s is not empty, and a run never writes over another", folder);
    return error_hint(error, "give --out a new folder");
}

/* A link that cannot be made, as on some shared file systems, costs only the link. */
static void link_latest(struct arena *arena, const char *parent, const char *name) {
    const char *draft = arena_format(arena, "%s/.latest-%s", parent, name);
    if (symlink(name, draft) == 0 && rename(draft, path_join(arena, parent, "latest")) != 0)
        unlink(draft);
}

const char *results_folder_create(struct arena *arena, const char *chosen, const char *name,
                                  struct error *error) {
    if (chosen)
        return folder_create(chosen, error) && check_empty(chosen, error) ? chosen : NULL;
    const char *parent = path_join(arena, "results", name);
    if (!folder_create(parent, error))
        return NULL;
    char stamp[32];
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime(&now));
    for (int attempt = 1;; attempt++) {
        const char *own = attempt == 1 ? stamp : arena_format(arena, "%s-%d", stamp, attempt);
        const char *folder = path_join(arena, parent, own);
        if (mkdir(folder, 0777) == 0) {
            link_latest(arena, parent, own);
            return folder;
        }
        if (errno != EEXIST) {
            error_errno(error, "cannot create %s", folder);
            return NULL;
        }
    }
}
