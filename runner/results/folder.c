#include "results/folder.h"

#include <errno.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"

bool results_folder_has_begun(const char *folder) {
    struct arena arena = {0};
    bool has_begun = file_exists(path_join(&arena, folder, "run.json"));
    arena_release(&arena);
    return has_begun;
}

static bool check_empty(struct arena *arena, const char *folder, struct error *error) {
    struct stat journal;
    if (access(path_join(arena, folder, "."), R_OK) != 0)
        return error_errno(error, "cannot use %s", folder);
    bool has_begun = results_folder_has_begun(folder);
    if (!folder_list(arena, folder).count ||
        (!has_begun && stat(path_join(arena, folder, JOURNAL_NAME), &journal) == 0 &&
         !journal.st_size))
        return true;
    error_set(error, "%s is not empty, and a run never writes over another", folder);
    return has_begun
               ? error_hint(error,
                            "give --out a new folder, or finish that run with 'ksweep resume %s'",
                            folder)
               : error_hint(error, "give --out a new folder");
}

static void remove_drafts(struct arena *arena, const char *folder) {
    string_list names = folder_list(arena, folder);
    EACH(name, names)
        if (file_is_draft(*name))
            unlink(path_join(arena, folder, *name));
}

bool results_folder_enter(const char *folder, struct journal *journal, struct results *results,
                          struct error *error) {
    static const char *const parts[] = {".", "logs", "figures"};
    struct arena arena = {0};
    bool ok = journal_init(journal, path_join(&arena, folder, JOURNAL_NAME), results, error);
    for (size_t i = 0; ok && i < COUNT_OF(parts); i++)
        remove_drafts(&arena, path_join(&arena, folder, parts[i]));
    arena_release(&arena);
    return ok;
}

/* Some shared file systems have no links. `latest` is then removed, so that an older one cannot be
 * taken for this run. */
static bool link_latest(struct arena *arena, const char *parent, const char *name,
                        struct error *error) {
    const char *latest = path_join(arena, parent, "latest");
    const char *draft = arena_format(arena, "%s/.latest-%s", parent, name);
    struct stat status;
    if (lstat(latest, &status) == 0 && !S_ISLNK(status.st_mode)) {
        error_set(error, "%s is not a link, so it cannot lead to the new run", latest);
        return error_hint(error, "a copy that follows links leaves it so; move it away");
    }
    if (symlink(name, draft) == 0) {
        if (rename(draft, latest) == 0)
            return true;
        unlink(draft);
    }
    return unlink(latest) == 0 || errno == ENOENT ||
           error_errno(error, "cannot make %s lead to the new run", latest);
}

const char *results_folder_create(struct arena *arena, const char *chosen, const char *name,
                                  struct error *error) {
    if (chosen)
        return folder_create(chosen, error) && check_empty(arena, chosen, error) ? chosen : NULL;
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
            if (link_latest(arena, parent, own, error))
                return folder;
            rmdir(folder);
            return NULL;
        }
        if (errno != EEXIST) {
            error_errno(error, "cannot create %s", folder);
            return NULL;
        }
    }
}

bool results_folder_check_begun(const char *folder, struct arena *arena, struct error *error) {
    if (results_folder_has_begun(folder))
        return true;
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
