/* The traits of Vulkan, and of its three languages. */
#include "backend/api/nvidia.h"
#include "backend/api/nvml.h"
#include "backend/api/traits.h"
#include "base/process.h"

extern const struct compiler_ops shader_compiler_ops, spirv_compiler_ops;
extern const struct driver vulkan_driver;

static void find_lacks(const struct device_info *device, struct arena *arena, lack_list *lacks) {
    (void)device;
    if (!process_find(arena, "glslc"))
        LIST_ADD(arena, *lacks,
                 (struct lack){"glslc", "Vulkan cases are skipped",
                               "install the package glslc, or shaderc from conda-forge"});
}

const struct language glsl_language = {
    .id = LANGUAGE_GLSL,
    .extensions = {".comp", ".glsl"},
    .type_spellings = {"float", "double", "float16_t", "uint16_t", "int8_t", "int16_t", "int",
                       "int64_t", "uint8_t", "uint16_t", "uint", "uint64_t", "uint8_t", "uint8_t",
                       "uint8_t", "vec2", "dvec2"},
#ifdef KSWEEP_VULKAN
    .compiler = &shader_compiler_ops,
#endif
};

const struct language hlsl_language = {
    .id = LANGUAGE_HLSL,
    .extensions = {".hlsl"},
    .type_spellings = {"float", "double", "half", "uint16_t", "int8_t", "int16_t", "int", "int64_t",
                       "uint8_t", "uint16_t", "uint", "uint64_t", "uint8_t", "uint8_t", "uint8_t",
                       "float2", "double2"},
#ifdef KSWEEP_VULKAN
    .compiler = &shader_compiler_ops,
#endif
};

const struct language spirv_language = {
    .id = LANGUAGE_SPIRV,
    .extensions = {".spv"},
    .is_compiled = true,
    .binary_extension = ".spv",
#ifdef KSWEEP_VULKAN
    .compiler = &spirv_compiler_ops,
#endif
};

const struct backend vulkan_backend = {
    .name = "vulkan",
    .languages = {&glsl_language, &hlsl_language, &spirv_language},
    .has_grids = true,
    .has_placements = true,
    .has_device_timers = true,
    .has_device_choice = true,
    .names_compute_units = true,
    .must_be_named = true,
    .start_holds_gpu = true,
    .without_caches = {"__GL_SHADER_DISK_CACHE=0", "MESA_SHADER_CACHE_DISABLE=true",
                       "AMD_VK_USE_PIPELINE_CACHE=0"},
    .stand_ins = {&typical_gpu, &typical_cpu},
    .builtin_kernels = "backend/vulkan/embedded/builtin_kernels.comp",
    .ceiling_kernel = "backend/vulkan/embedded/ceiling.comp",
    .gpu_monitor = &nvml_monitor,
    .hold_clock = nvidia_hold_clock,
    .find_lacks = find_lacks,
#ifdef KSWEEP_VULKAN
    .driver = &vulkan_driver,
#endif
};
