#include "backend/api/traits.h"

#include "base/file.h"

#define TYPICAL_LIMITS                                                                             \
    .has_double = true, .features = ~0U,                                                           \
    .limits = {[LIMIT_COMPUTE_UNITS] = 128,         [LIMIT_MAX_BLOCK] = 1024,                      \
               [LIMIT_SHARED_BYTES] = 227 << 10,    [LIMIT_CACHE_BYTES] = 32 << 20,                \
               [LIMIT_MEMORY_BYTES] = SIZE_MAX / 2, [LIMIT_WARP] = 32},                            \
    .max_block = {1024, 1024, 64}, .max_grid = {INT32_MAX, 65535, 65535},                          \
    .constant_bytes = 64 << 10, .largest_buffer_bytes = SIZE_MAX, .texture_elements = 1 << 27

const struct device_info typical_gpu = {.is_gpu = true, .traits = GPU_TRAITS, TYPICAL_LIMITS};
const struct device_info typical_cpu = {TYPICAL_LIMITS};

bool language_has_extension(const struct language *language, const char *path) {
    return strings_find(STRINGS(language->extensions), path_extension(path)) >= 0;
}

const struct language *backend_language(const struct backend *backend, const char *path) {
    for (size_t i = 1; i < COUNT_OF(backend->languages); i++)
        if (backend->languages[i] && language_has_extension(backend->languages[i], path))
            return backend->languages[i];
    return backend->languages[0];
}

const char *language_spell(const struct language *language, const char *word) {
    static const char *const everywhere[] = {"char", "bool", "size_t", "ptrdiff_t"};
    enum dtype type;
    bool is_ours = dtype_named(word, &type) && strings_find(STRINGS(everywhere), word) < 0;
    return is_ours && !language->is_compiled ? language->type_spellings[type] : word;
}
