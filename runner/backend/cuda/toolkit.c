#include "backend/cuda/toolkit.h"

#include <cuda.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/process.h"

const char *toolkit_folder(struct arena *arena) {
    const char *nvcc = process_find(arena, "nvcc");
    nvcc = nvcc ? path_resolve(arena, nvcc) : NULL;
    const char *candidates[] = {
        getenv("CUDA_HOME"),
        getenv("CUDA_PATH"),
        nvcc ? path_folder(arena, path_folder(arena, nvcc)) : NULL,
        KSWEEP_CUDA_HOME,
        "/usr/local/cuda",
    };
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (candidates[i] && file_exists(path_join(arena, candidates[i], "include/cuda.h")))
            return candidates[i];
    return NULL;
}

const char *toolkit_nvcc(struct arena *arena) {
    const char *folder = toolkit_folder(arena);
    const char *own = folder ? process_find(arena, path_join(arena, folder, "bin/nvcc")) : NULL;
    return own ? own : process_find(arena, "nvcc");
}

string_list toolkit_library(struct arena *arena, const char *name) {
    static const char *const places[] = {"lib64", "lib", "extras/CUPTI/lib64"};
    const char *folder = toolkit_folder(arena);
    const int built = CUDA_VERSION / 1000, majors[] = {built, built + 1, built - 1};
    string_list files = {0};
    for (size_t i = 0; i < COUNT_OF(majors); i++) {
        const char *file = arena_format(arena, "%s.so.%d", name, majors[i]);
        LIST_ADD(arena, files, file);
        for (size_t j = 0; folder && j < COUNT_OF(places); j++)
            LIST_ADD(arena, files, arena_format(arena, "%s/%s/%s", folder, places[j], file));
    }
    return files;
}
