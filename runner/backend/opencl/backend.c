/* The traits of OpenCL, and the folder that PoCL needs. */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backend/api/nvml.h"
#include "backend/api/traits.h"
#include "base/file.h"
#include "base/process.h"

extern const struct compiler_ops opencl_compiler_ops;
extern const struct driver opencl_driver;
extern const struct sanitizer opencl_oclgrind;

/* NULL if the environment names no folder. */
static const char *pocl_cache_folder(struct arena *arena) {
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (getenv("POCL_CACHE_DIR"))
        return getenv("POCL_CACHE_DIR");
    caches = caches && *caches ? caches : home ? path_join(arena, home, ".cache") : NULL;
    return caches ? path_join(arena, caches, "pocl") : NULL;
}

/* PoCL cannot start without a cache that it can write. If the home is read-only, this names
 * another folder in the environment. */
static void pocl_provide_cache(struct arena *arena) {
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
    /* The folder will hold code to run, so it must not be somebody else's. */
    if (lstat(own, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == getuid())
        setenv("POCL_CACHE_DIR", own, 0);
}

static void find_lacks(const struct device_info *device, struct arena *arena, lack_list *lacks) {
    (void)device;
    if (!process_find(arena, "oclgrind"))
        LIST_ADD(arena, *lacks,
                 (struct lack){"Oclgrind", "'sanitize' cannot check OpenCL kernels",
                               "install the package oclgrind"});
}

const struct language opencl_language = {
    .id = LANGUAGE_OPENCL,
    .extensions = {".cl", ".opencl"},
    .may_be_raw_strings = true,
    .type_spellings = {"float", "double", "half", "ushort", "char", "short", "int", "long", "uchar",
                       "ushort", "uint", "ulong", "uchar", "uchar", "uchar", "float2", "double2"},
    .marks_kernels = true,
    .has_local_arguments = true,
    .builtin_prelude = "backend/opencl/embedded/builtin_prelude.cl",
    .compiler = &opencl_compiler_ops,
};

const struct backend opencl_backend = {
    .name = "opencl",
    .languages = {&opencl_language},
    .has_grids = true,
    .has_placements = true,
    .pads_vectors = true,
    .has_device_timers = true,
    .has_device_choice = true,
    .names_compute_units = true,
    .without_caches = {"CUDA_CACHE_DISABLE=1", "POCL_KERNEL_CACHE=0", "AMD_COMGR_CACHE=0",
                       "NEO_CACHE_PERSISTENT=0", "MESA_SHADER_CACHE_DISABLE=true"},
    .prepare_environment = pocl_provide_cache,
    .code_folder = pocl_cache_folder,
    .stand_ins = {&typical_gpu, &typical_cpu},
    .builtin_kernels = "backend/api/embedded/builtin_kernels.cl",
    .ceiling_kernel = "backend/api/embedded/ceiling.cl",
    .gpu_monitor = &nvml_monitor,
    .sanitizers = {&opencl_oclgrind},
    .find_lacks = find_lacks,
    .driver = &opencl_driver,
};
