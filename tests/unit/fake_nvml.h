/* Builds tests/support/fakes/nvml.c and loads it, after which ksweep's own dlopen finds it by its
 * name. */
#pragma once

#include <dlfcn.h>

#include "base/file.h"
#include "base/process.h"

static inline void *fake_nvml_load(struct arena *arena, const char *folder) {
    const char *path = path_join(arena, folder, "nvml.so");
    const char *const command[] = {
        "cc", "-shared", "-fPIC", "-Wl,-soname,libnvidia-ml.so.1", "tests/support/fakes/nvml.c",
        "-o", path};
    struct text output = {0};
    bool ok = process_run(STRINGS(command), NULL, &output);
    text_release(&output);
    return ok ? dlopen(path, RTLD_NOW) : NULL;
}
