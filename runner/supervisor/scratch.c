#include "supervisor/scratch.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

static const char PREFIX[] = "scratch-", LINK[] = "scratch";

static const char *setting_or(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static const char *create_in(struct arena *arena, const char *usual, struct error *error) {
    const char *parent = setting_or("KSWEEP_SCRATCH", usual);
    char *pattern = arena_format(arena, "%s/%sXXXXXX", parent, PREFIX);
    const char *folder = mkdtemp(pattern) ? path_resolve(arena, pattern) : NULL;
    if (!folder)
        error_errno(error, "cannot create a scratch folder in %s", parent);
    return folder;
}

const char *scratch_create(struct arena *arena, struct error *error) {
    return create_in(arena, setting_or("TMPDIR", "/tmp"), error);
}

/* Where there can be no link, only one in $KSWEEP_SCRATCH can be lost. */
const char *scratch_create_linked(struct arena *arena, const char *folder, struct error *error) {
    const char *scratch = create_in(arena, folder, error);
    if (scratch && !string_equal(path_folder(arena, scratch), path_resolve(arena, folder)))
        (void)!symlink(scratch, path_join(arena, folder, LINK));
    return scratch;
}

void scratch_remove_linked(const char *folder) {
    struct arena arena = {0};
    const char *link = path_join(&arena, folder, LINK), *target = path_resolve(&arena, link);
    if (target && string_starts(path_name(target), PREFIX))
        folder_remove(target);
    unlink(link);
    string_list names = folder_list(&arena, folder);
    EACH(name, names)
        if (string_starts(*name, PREFIX) && strlen(*name) == strlen(PREFIX) + strlen("XXXXXX"))
            folder_remove(path_join(&arena, folder, *name));
    arena_release(&arena);
}
