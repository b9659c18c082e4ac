#include "backend/cuda/toolkit.h"

#include <cuda.h>
#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "backend/api/dynlib.h"
#include "base/file.h"
#include "base/process.h"

static string_list files_matching(struct arena *arena, const char *folder, const char *pattern) {
    struct text escaped = {0};
    for (; *folder; folder++)
        text_format(&escaped, "%s%c", strchr("*?[\\", *folder) ? "\\" : "", *folder);
    text_format(&escaped, "/%s", pattern);
    glob_t found = {0};
    string_list files = {0};
    glob(text_finish(&escaped, arena), GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        LIST_ADD(arena, files, arena_string(arena, found.gl_pathv[i]));
    globfree(&found);
    return files;
}

/* In a conda environment, the headers are under targets/. */
const char *toolkit_folder(struct arena *arena) {
    const char *nvcc = process_find(arena, "nvcc");
    nvcc = nvcc ? path_resolve(arena, nvcc) : NULL;
    const char *candidates[] = {
        getenv("CUDA_HOME"),
        getenv("CUDA_PATH"),
        nvcc ? path_folder(arena, path_folder(arena, nvcc)) : NULL,
        KSWEEP_CUDA_HOME,
        "/usr/local/cuda",
        getenv("CONDA_PREFIX"), /* last, since it may have only the headers */
    };
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        string_list headers = {0};
        if (candidates[i] && *candidates[i])
            headers = files_matching(arena, candidates[i], "{,targets/*/}include/cuda.h");
        if (headers.count)
            return path_folder(arena, path_folder(arena, headers.items[0]));
    }
    return NULL;
}

int toolkit_version(void) {
    static const char mark[] = "#define CUDA_VERSION ";
    static int version = -1;
    if (version >= 0)
        return version;
    struct arena arena = {0};
    struct text header = {0};
    const char *folder = toolkit_folder(&arena);
    if (folder)
        file_read(path_join(&arena, folder, "include/cuda.h"), &header, &(struct error){0});
    const char *found = strstr(text_finish(&header, &arena), mark);
    version = found ? (int)strtol(found + strlen(mark), NULL, 10) : 0;
    arena_release(&arena);
    return version;
}

const char *toolkit_program(struct arena *arena, const char *name) {
    const char *folder = toolkit_folder(arena);
    const char *own =
        folder ? process_find(arena, arena_format(arena, "%s/bin/%s", folder, name)) : NULL;
    own = own ? path_resolve(arena, own) : NULL; /* through a link, nvcc would not find its parts */
    return own ? own : process_find(arena, name);
}

/* A library opens its helpers by name alone, so they must be loaded before its first call. NVRTC
 * must match the toolkit's headers. CUPTI need not, and a process must not get two copies of it. */
static const struct {
    const char *name, *helpers;
    bool is_shared;
} libraries[] = {
    [TOOLKIT_NVRTC] = {"libnvrtc", "libnvrtc-builtins.so.*", false},
    [TOOLKIT_CUPTI] = {"libcupti", NULL, true},
    [TOOLKIT_PROFILER] = {"libcupti", "libnvperf_{host,target}.so", true},
};

static string_list files_of(enum toolkit_library library, struct arena *arena) {
    static const char *const versions[] = {"13", "12", "11.8", "11.2", "14"};
    const char *folder = toolkit_folder(arena), *name = libraries[library].name;
    const char *pattern = arena_format(arena, "{lib64,lib,extras/CUPTI/lib64}/%s.so.[0-9]*", name);
    string_list own = folder ? files_matching(arena, folder, pattern) : (string_list){0},
                files = {0};
    if (own.count && libraries[library].is_shared)
        LIST_ADD(arena, files, path_name(own.items[0]));
    if (own.count)
        LIST_ADD(arena, files, own.items[0]);
    strings_format(arena, &files, "%s.so.%d", name,
                   (toolkit_version() ? toolkit_version() : CUDA_VERSION) / 1000);
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        strings_format(arena, &files, "%s.so.%s", name, versions[i]);
    return files;
}

bool toolkit_load(enum toolkit_library library, string_list names, void *functions) {
    struct arena arena = {0};
    bool ok = dynlib_load(files_of(library, &arena), names, functions, &(struct failure){0});
    Dl_info home;
    if (ok && libraries[library].helpers && dladdr(*(void **)functions, &home)) {
        string_list helpers =
            files_matching(&arena, path_folder(&arena, home.dli_fname), libraries[library].helpers);
        EACH(helper, helpers)
            dlopen(*helper, RTLD_LAZY | RTLD_LOCAL);
    }
    arena_release(&arena);
    return ok;
}
