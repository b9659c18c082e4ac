#include "backend/api/backend.h"

#include "backend/api/sanitizer.h"
#include "backend/opencl/pocl.h"
#include "base/file.h"

extern const struct driver cuda_driver, opencl_driver, cpu_driver;
extern const struct sanitizer cuda_memcheck, cuda_racecheck, opencl_oclgrind, cpu_address_sanitizer,
    cpu_thread_sanitizer;

static bool cuda_takes_compiler(const char *name) {
    return string_equal(name, "auto") || string_equal(name, "nvrtc") ||
           string_equal(path_name(name), "nvcc");
}

static bool cpu_takes_compiler(const char *name) {
    return string_equal(name, "auto") || !cuda_takes_compiler(name);
}

#define C_INTEGERS                                                                                 \
    "signed char", "short", "int", "long", "unsigned char", "unsigned short", "unsigned int",      \
        "unsigned long"

const struct backend backends[] = {
    [BACKEND_CUDA] =
        {
            .name = "cuda",
            .extensions = {".cu", ".cuh"},
            .has_blocks = true,
            .has_dynamic_shared = true,
            .has_host_code = true,
            .times_host_work = true,
            .needs_table_macros = true,
            .compiles_offline = true,
            .takes_compiler = cuda_takes_compiler,
            .debug_flag = "-lineinfo",
            .without_caches = {"CUDA_CACHE_DISABLE=1"},
            /* A context with one queue to the GPU takes half as long to make. */
            .without_streams = "CUDA_DEVICE_MAX_CONNECTIONS=1",
            .type_spellings = {"float", "double", "__half", "__nv_bfloat16", C_INTEGERS},
#ifdef KSWEEP_CUDA_HOME
            .sanitizers = {&cuda_memcheck, &cuda_racecheck},
            .driver = &cuda_driver,
#endif
        },
    [BACKEND_OPENCL] =
        {
            .name = "opencl",
            .extensions = {".cl"},
            .has_blocks = true,
            .has_local_arguments = true,
            .type_spellings = {"float", "double", "half", "ushort", "char", "short", "int", "long",
                               "uchar", "ushort", "uint", "ulong"},
            .without_caches = {"CUDA_CACHE_DISABLE=1", "POCL_KERNEL_CACHE=0"},
            .prepare_environment = pocl_provide_cache,
            .code_folder = pocl_cache_folder,
            .sanitizers = {&opencl_oclgrind},
            .driver = &opencl_driver,
        },
    [BACKEND_CPU] =
        {
            .name = "cpu",
            .extensions = {".c", ".cpp", ".cc", ".cxx"},
            .takes_compiler = cpu_takes_compiler,
            .survives_fork = true,
            .debug_flag = "-g",
            .trap_flags = {"-fsanitize=bounds,float-cast-overflow",
                           "-fsanitize-undefined-trap-on-error"},
            .type_spellings = {"float", "double", "_Float16", "unsigned short", C_INTEGERS},
            .without_caches = {"CCACHE_DISABLE=1"},
            .sanitizers = {&cpu_address_sanitizer, &cpu_thread_sanitizer},
            .driver = &cpu_driver,
        },
};

string_list backend_names(struct arena *arena) {
    string_list names = {0};
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        LIST_ADD(arena, names, backends[backend].name);
    return names;
}

bool backend_for_source(const char *path, enum backend_id *backend) {
    for (*backend = 0; *backend < BACKEND_COUNT; ++*backend)
        if (strings_find(STRINGS(backends[*backend].extensions), path_extension(path)) >= 0)
            return true;
    return false;
}

bool backend_probe(enum backend_id backend, struct arena *arena, device_list *devices,
                   struct failure *failure) {
    if (!backends[backend].driver)
        return failure_set(failure, STATUS_SKIPPED, "this ksweep was built without its toolkit");
    return backends[backend].driver->probe(arena, devices, failure);
}

const char *backend_spell(enum backend_id backend, const char *word) {
    static const char *const everywhere[] = {"char", "bool", "size_t", "ptrdiff_t"};
    enum dtype type;
    bool is_ours = dtype_named(word, &type) && strings_find(STRINGS(everywhere), word) < 0;
    return is_ours ? backends[backend].type_spellings[type] : word;
}

bool times_take(number_list *taken, double *times_us, size_t count, struct failure *failure) {
    size_t found = taken->count;
    taken->count = 0;
    for (size_t i = 0; i < count && found == count; i++)
        times_us[i] = taken->items[i];
    return found == count || failure_set(failure, STATUS_CRASHED,
                                         "the timer gave %zu times for %zu launches", found, count);
}

const char *uuid_string(struct arena *arena, const void *bytes) {
    struct text text = {0};
    text_add(&text, "GPU");
    for (int i = 0; i < 16; i++)
        text_format(&text, "%s%02x", i == 0 || i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "",
                    ((const unsigned char *)bytes)[i]);
    return text_finish(&text, arena);
}

double memory_peak_gb_per_s(size_t clock_khz, size_t bus_bits) {
    return 2 * (double)clock_khz * (double)bus_bits / 8 / 1e6;
}

bool symbol_holds(const char *name, size_t size, const struct memory *memory,
                  struct failure *failure) {
    return memory->size <= size ||
           failure_set(failure, STATUS_INVALID,
                       "the variable '%s' has %zu bytes, and its buffer %zu", name, size,
                       memory->size);
}
