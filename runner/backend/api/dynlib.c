#include "backend/api/dynlib.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#include "base/text.h"

/* `cause` is the loader's message about the last of the files. */
static bool fail_to_load(string_list files, const char *cause, struct failure *failure) {
    if (string_starts(cause, files.items[files.count - 1]) && string_ends(cause, strerror(ENOENT)))
        return failure_set(failure, STATUS_SKIPPED, "%s is not installed", files.items[0]);
    return failure_set(failure, STATUS_SKIPPED, "%s does not load: %s", files.items[0], cause);
}

bool dynlib_load(string_list files, string_list names, void *functions, struct failure *failure) {
    void *handle = NULL;
    for (size_t i = 0; i < files.count && !handle; i++)
        handle = dlopen(files.items[i], RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        return fail_to_load(files, dlerror(), failure);
    for (size_t i = 0; i < names.count; i++) {
        bool is_optional = *names.items[i] == *DYNLIB_OPTIONAL;
        void *function = dlsym(handle, names.items[i] + is_optional);
        if (!function && !is_optional)
            return failure_set(failure, STATUS_SKIPPED, "%s is too old: it has no %s",
                               files.items[0], names.items[i]);
        memcpy((char *)functions + i * sizeof function, &function, sizeof function);
    }
    return true;
}
