#include "supervisor/scratch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"

static const char PREFIX[] = "scratch-";

static const char *setting_or(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

const char *scratch_temporary_folder(void) {
    return setting_or("TMPDIR", "/tmp");
}

/* The name ends in check digits, so that none of the user's can be taken for it. */
static const char *name_of(struct arena *arena, uint32_t number) {
    return arena_format(arena, "%s%08" PRIx32 "-%08" PRIx32, PREFIX, number,
                        (uint32_t)hash_number(0, number));
}

static bool is_ours(struct arena *arena, const char *name) {
    return string_starts(name, PREFIX) &&
           string_equal(name, name_of(arena, (uint32_t)strtoul(name + strlen(PREFIX), NULL, 16)));
}

/* The link is made first, so that a kill leaves no folder that cannot be found. A file system
 * without links is accepted: only a folder in $KSWEEP_SCRATCH can then be lost. */
const char *scratch_create(struct arena *arena, const char *linked, struct error *error) {
    const char *usual = linked ? linked : scratch_temporary_folder();
    const char *written = setting_or("KSWEEP_SCRATCH", usual),
               *parent = path_resolve(arena, written);
    const char *name =
        name_of(arena, (uint32_t)hash_number((uint64_t)clock_ns(), (uint64_t)getpid()));
    const char *folder = parent ? path_join(arena, parent, name) : NULL;
    if (folder && linked && !string_equal(parent, path_resolve(arena, linked)))
        (void)!symlink(folder, path_join(arena, linked, name));
    if (folder && mkdir(folder, 0700) == 0)
        return folder;
    error_errno(error, "cannot create a scratch folder in %s", written);
    return NULL;
}

void scratch_remove_linked(const char *folder) {
    struct arena arena = {0};
    string_list names = folder_list(&arena, folder);
    EACH(name, names) {
        if (!is_ours(&arena, *name))
            continue;
        const char *path = path_join(&arena, folder, *name), *target = path_resolve(&arena, path);
        if (target && string_equal(path_name(target), *name))
            folder_remove(target);
        unlink(path);
    }
    arena_release(&arena);
}
