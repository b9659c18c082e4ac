#include "base/shortage.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { ROOM_BYTES = 4 << 20 };

bool shortage_check_limits(struct error *error) {
    static const struct {
        int resource;
        rlim_t least, unit;
        const char *what, *option;
    } limits[] = {
        {RLIMIT_NOFILE, 64, 1, "too few open files are", "-n"},
        {RLIMIT_AS, 1 << 30, 1024, "too little memory is", "-v"},
        {RLIMIT_DATA, 1 << 30, 1024, "too little memory is", "-d"},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        struct rlimit limit;
        if (getrlimit(limits[i].resource, &limit) == 0 && limit.rlim_cur < limits[i].least)
            return error_set(error, "%s allowed (ulimit %s %lu)", limits[i].what, limits[i].option,
                             (unsigned long)(limit.rlim_cur / limits[i].unit));
    }
    return true;
}

bool shortage_check_folder(const char *folder, bool holds_code, struct error *error) {
    struct statvfs system;
    if (holds_code && statvfs(folder, &system) == 0 && (system.f_flag & ST_NOEXEC))
        return error_set(error, "cannot load code from %s, which is mounted noexec", folder);
    /* The space is allocated, since a count of free blocks would miss quotas and size limits. */
    struct arena arena = {0};
    char *path = arena_format(&arena, "%s/ksweep-room-XXXXXX", folder);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0) {
        unlink(path);
        int result = posix_fallocate(descriptor, 0, ROOM_BYTES);
        close(descriptor);
        errno = result;
    }
    bool ok = !errno || error_errno(error, "cannot write in %s", folder);
    arena_release(&arena);
    return ok || !error->blames_machine;
}
