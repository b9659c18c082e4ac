#include "backend/registry.h"

#include "backend/api/device.h"

extern const struct backend cuda_backend, opencl_backend, cpu_backend, vulkan_backend;
extern const struct language cuda_language, cuda_code_language, opencl_language, c_language,
    python_language, triton_language, glsl_language, hlsl_language, spirv_language;

const struct backend *const backends[] = {[BACKEND_CUDA] = &cuda_backend,
                                          [BACKEND_OPENCL] = &opencl_backend,
                                          [BACKEND_CPU] = &cpu_backend,
                                          [BACKEND_VULKAN] = &vulkan_backend};
const struct language *const languages[] = {
    [LANGUAGE_CUDA] = &cuda_language,     [LANGUAGE_OPENCL] = &opencl_language,
    [LANGUAGE_C] = &c_language,           [LANGUAGE_CUDA_CODE] = &cuda_code_language,
    [LANGUAGE_PYTHON] = &python_language, [LANGUAGE_GLSL] = &glsl_language,
    [LANGUAGE_HLSL] = &hlsl_language,     [LANGUAGE_SPIRV] = &spirv_language,
    [LANGUAGE_TRITON] = &triton_language};

string_list backend_names(struct arena *arena) {
    string_list names = {0};
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        LIST_ADD(arena, names, backends[backend]->name);
    return names;
}

bool backend_for_source(const char *path, enum backend_id *backend) {
    for (*backend = 0; *backend < BACKEND_COUNT; ++*backend)
        if (language_has_extension(backend_language(backends[*backend], path), path))
            return true;
    return false;
}

bool backend_probe(enum backend_id backend, struct arena *arena, device_list *devices,
                   struct failure *failure) {
    if (!backends[backend]->driver)
        return failure_set(failure, STATUS_SKIPPED, "this ksweep was built without its toolkit");
    return backends[backend]->driver->probe(arena, devices, failure);
}
