/* The traits of CUDA. A build without the toolkit compiles only this file of the folder. */
#include "backend/api/nvml.h"
#include "backend/api/traits.h"
#include "base/file.h"

extern const struct compiler_ops cuda_compiler_ops, cuda_device_code_ops;
extern const struct preview_ops cuda_preview;
extern const struct driver cuda_driver;
extern const struct sanitizer cuda_memcheck, cuda_racecheck;
extern const struct language python_language;
extern lack_finder cuda_find_lacks;

static bool takes_compiler(const char *name) {
    return string_equal(name, "auto") || string_equal(name, "nvrtc") ||
           string_equal(path_name(name), "nvcc");
}

/* A launch that blocks would wait for ever behind the gate of the event timer. */
static void prepare_environment(struct arena *arena) {
    (void)arena;
    unsetenv("CUDA_LAUNCH_BLOCKING");
}

const struct language cuda_language = {
    .id = LANGUAGE_CUDA,
    .extensions = {".cu", ".cuh"},
    .type_spellings = {"float", "double", "__half", "__nv_bfloat16", C_INTEGERS, "__nv_fp8_e4m3",
                       "__nv_fp8_e5m2", "bool", "float2", "double2"},
    .marks_kernels = true,
    .has_host_code = true,
    .needs_table_macros = true,
    .takes_compiler = takes_compiler,
    .debug_flag = "-lineinfo",
    .builtin_prelude = "backend/cuda/embedded/builtin_prelude.cuh",
#ifdef KSWEEP_CUDA_HOME
    .compiler = &cuda_compiler_ops,
#endif
};

const struct language cuda_code_language = {
    .id = LANGUAGE_CUDA_CODE,
    .extensions = {".ptx", ".cubin"},
    .binary_extension = ".cubin",
    .is_compiled = true,
    .needs_table_macros = true,
    .takes_compiler = takes_compiler,
#ifdef KSWEEP_CUDA_HOME
    .compiler = &cuda_device_code_ops,
#endif
};

const struct backend cuda_backend = {
    .name = "cuda",
    .languages = {&cuda_language, &cuda_code_language, &python_language},
    .has_grids = true,
    .has_dynamic_shared = true,
    .has_placements = true,
    .has_device_timers = true,
    .times_host_work = true,
    .has_device_choice = true,
    .names_compute_units = true,
    .compiles_offline = true,
    .without_caches = {"CUDA_CACHE_DISABLE=1", "TRITON_ALWAYS_COMPILE=1"},
    /* A context with one queue to the GPU takes half as long to make. */
    .without_streams = "CUDA_DEVICE_MAX_CONNECTIONS=1",
    .prepare_environment = prepare_environment,
    .stand_ins = {&typical_gpu},
    .builtin_kernels = "backend/api/embedded/builtin_kernels.cl",
    .ceiling_kernel = "backend/api/embedded/ceiling.cl",
    .tensor_ceiling_kernel = "backend/cuda/embedded/tensor_ceiling.cu",
    .gpu_monitor = &nvml_monitor,
#ifdef KSWEEP_CUDA_HOME
    .sanitizers = {&cuda_memcheck, &cuda_racecheck},
    .driver = &cuda_driver,
    .preview = &cuda_preview,
    .find_lacks = cuda_find_lacks,
#endif
};
