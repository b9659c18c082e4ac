#include "supervisor/scratch.h"

#include <stdlib.h>

#include "base/file.h"

const char *scratch_create(struct arena *arena, const char *parent, struct error *error) {
    const char *chosen = getenv("KSWEEP_SCRATCH");
    parent = chosen && *chosen ? chosen : parent;
    char *pattern = arena_format(arena, "%s/scratch-XXXXXX", parent);
    const char *folder = mkdtemp(pattern) ? path_resolve(arena, pattern) : NULL;
    if (!folder)
        error_errno(error, "cannot create a scratch folder in %s", parent);
    return folder;
}
