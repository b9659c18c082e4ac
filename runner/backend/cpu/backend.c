/* The traits of the CPU backend, and of C and C++. */
#include "backend/api/traits.h"
#include "base/file.h"

extern const struct compiler_ops cpu_compiler_ops;
extern const struct language python_language;
extern const struct driver cpu_driver;
extern const struct sanitizer cpu_address_sanitizer, cpu_thread_sanitizer;
extern lack_finder cpu_find_lacks;

/* Any command may be a C compiler, except those of CUDA. */
static bool takes_compiler(const char *name) {
    return !string_equal(name, "nvrtc") && !string_equal(path_name(name), "nvcc");
}

const struct language c_language = {
    .id = LANGUAGE_C,
    .extensions = {".c", ".cpp", ".cc", ".cxx"},
    .type_spellings = {"float", "double", "_Float16", "unsigned short", C_INTEGERS, "unsigned char",
                       "unsigned char", "bool", "float _Complex", "double _Complex"},
    .has_host_code = true,
    .takes_compiler = takes_compiler,
    .debug_flag = "-g",
    .trap_flags = {"-fsanitize=bounds,float-cast-overflow", "-fsanitize-undefined-trap-on-error"},
    .builtin_prelude = "backend/cpu/embedded/builtin_prelude.h",
    .compiler = &cpu_compiler_ops,
};

static const char *ceiling_flags[] = {"-march=native", "-ffp-contract=fast", "-fopenmp"};

const struct backend cpu_backend = {
    .name = "cpu",
    .languages = {&c_language, &python_language},
    .kernels_are_host_code = true,
    .survives_fork = true,
    .without_caches = {"CCACHE_DISABLE=1"},
    .stand_ins = {&typical_cpu},
    .ceiling_kernel = "backend/api/embedded/ceiling.cl",
    .ceiling_flags = {ceiling_flags, COUNT_OF(ceiling_flags), 0},
    .sanitizers = {&cpu_address_sanitizer, &cpu_thread_sanitizer},
    .find_lacks = cpu_find_lacks,
    .driver = &cpu_driver,
};
