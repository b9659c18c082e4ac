#include "backend/api/builtin_programs.h"

static struct program embedded_program(struct arena *arena, const struct backend *backend,
                                       const struct device_info *device, const char *source) {
    struct program program = {.backend = device->backend,
                              .language = backend->languages[0]->id,
                              .folder = "/",
                              .source = source,
                              .is_embedded = true,
                              .is_host_code = backend->kernels_are_host_code,
                              .compiler = "auto",
                              .uses_caches = true};
    LIST_ADD(arena, program.defines,
             (struct define){"IS_GPU", value_integer(device->traits.has_parallel_threads)});
    LIST_ADD(arena, program.defines,
             (struct define){"OWN_MEMORY", value_integer(device->traits.has_own_memory)});
    LIST_ADD(arena, program.defines,
             (struct define){"HAS_DOUBLE", value_integer(device->has_double)});
    return program;
}

struct program builtin_kernels_program(struct arena *arena, const struct backend *backend,
                                       const struct device_info *device) {
    return embedded_program(arena, backend, device, backend->builtin_kernels);
}

struct program ceiling_program(struct arena *arena, const struct backend *backend,
                               const struct device_info *device) {
    struct program program = embedded_program(arena, backend, device, backend->ceiling_kernel);
    program.kernel = "ks_ceiling";
    program.flags = backend->ceiling_flags;
    return program;
}

struct program tensor_ceiling_program(struct arena *arena, const struct backend *backend,
                                      const struct device_info *device, enum dtype type) {
    struct program program = ceiling_program(arena, backend, device);
    program.source = backend->tensor_ceiling_kernel;
    LIST_ADD(arena, program.defines,
             (struct define){arena_format(arena, "TYPE_%s", dtypes[type].name), value_integer(1)});
    return program;
}
