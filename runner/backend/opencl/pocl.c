#include "backend/opencl/pocl.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

const char *pocl_cache_folder(struct arena *arena) {
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (getenv("POCL_CACHE_DIR"))
        return getenv("POCL_CACHE_DIR");
    caches = caches && *caches ? caches : home ? path_join(arena, home, ".cache") : NULL;
    return caches ? path_join(arena, caches, "pocl") : NULL;
}

void pocl_provide_cache(struct arena *arena) {
    const char *usual = pocl_cache_folder(arena), *temporary = getenv("TMPDIR");
    struct error unused;
    if (getenv("POCL_CACHE_DIR") ||
        (usual && folder_create(usual, &unused) && access(usual, W_OK) == 0 &&
         (access(path_join(arena, usual, "kcache"), W_OK) == 0 || errno == ENOENT)))
        return;
    const char *own = arena_format(arena, "%s/ksweep-pocl-%u",
                                   temporary && *temporary ? temporary : "/tmp", getuid());
    struct stat status;
    mkdir(own, 0700);
    /* It will hold code to run, so it must not be somebody else's. */
    if (lstat(own, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == getuid())
        setenv("POCL_CACHE_DIR", own, 0);
}
