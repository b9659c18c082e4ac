#include <unistd.h>

#include "backend/api/nvidia.h"
#include "backend/vulkan/vulkan.h"
#include "host/cpu.h"

/* Vulkan itself does not count compute units. This sizes ksweep's own grids where no vendor's
 * extension does. */
enum { USUAL_COMPUTE_UNITS = 32 };

struct all_properties {
    VkPhysicalDeviceVulkan11Properties core_11;
    VkPhysicalDeviceVulkan12Properties core_12;
    VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia;
    VkPhysicalDeviceShaderCorePropertiesAMD amd;
};

static void read_properties(const struct vulkan_api *api, const struct physical_device *device,
                            struct all_properties *all) {
    *all = (struct all_properties){
        {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, .pNext = &all->core_12},
        {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES},
        {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV},
        {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD}};
    if (physical_device_has(device, VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME))
        all->core_12.pNext = &all->nvidia;
    else if (physical_device_has(device, VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME))
        all->core_12.pNext = &all->amd;
    api->vkGetPhysicalDeviceProperties2(
        device->handle,
        &(VkPhysicalDeviceProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &all->core_11});
}

static size_t compute_units_of(const struct all_properties *all) {
    size_t units = all->nvidia.shaderSMCount + (size_t)all->amd.shaderEngineCount *
                                                   all->amd.shaderArraysPerEngineCount *
                                                   all->amd.computeUnitsPerShaderArray;
    return units ? units : USUAL_COMPUTE_UNITS;
}

static void read_limits(const struct physical_device *device, const struct all_properties *all,
                        struct device_info *info) {
    const VkPhysicalDeviceLimits *limits = &device->properties.limits;
    info->limits[LIMIT_COMPUTE_UNITS] = info->is_gpu ? compute_units_of(all) : vulkan_cpu_threads();
    info->limits[LIMIT_MAX_BLOCK] = limits->maxComputeWorkGroupInvocations;
    info->limits[LIMIT_SHARED_BYTES] = limits->maxComputeSharedMemorySize;
    info->limits[LIMIT_WARP] = all->core_11.subgroupSize;
    for (uint32_t i = 0; i < device->memory.memoryHeapCount; i++) {
        VkMemoryHeap heap = device->memory.memoryHeaps[i];
        if (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT &&
            heap.size > info->limits[LIMIT_MEMORY_BYTES])
            info->limits[LIMIT_MEMORY_BYTES] = heap.size;
    }
    for (int i = 0; i < 3; i++) {
        info->max_block[i] = limits->maxComputeWorkGroupSize[i];
        info->max_grid[i] = limits->maxComputeWorkGroupCount[i];
    }
    info->constant_bytes = limits->maxUniformBufferRange;
    /* ksweep's own kernels bind a buffer with its guards and padding. They step through its
     * bytes with a 32-bit index, which must not wrap around. */
    size_t range = limits->maxStorageBufferRange, whole = all->core_11.maxMemoryAllocationSize;
    range = range < 0xff000000 ? range : 0xff000000;
    info->largest_buffer_bytes = (range < whole ? range : whole) - FRONT_GUARD_BYTES -
                                 BACK_GUARD_BYTES - (size_t)sysconf(_SC_PAGESIZE);
}

static struct device_info describe(const struct vulkan_api *api, struct arena *arena,
                                   const struct physical_device *device) {
    const VkPhysicalDeviceProperties *properties = &device->properties;
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    struct all_properties all;
    api->vkGetPhysicalDeviceFeatures2(device->handle, &features);
    read_properties(api, device, &all);
    struct device_info info = {
        .backend = BACKEND_VULKAN,
        .name = arena_string(arena, properties->deviceName),
        .driver = arena_format(arena, "Vulkan %u.%u, driver %s %s",
                               VK_API_VERSION_MAJOR(properties->apiVersion),
                               VK_API_VERSION_MINOR(properties->apiVersion), all.core_12.driverName,
                               all.core_12.driverInfo),
        .target = "spirv",
        .is_gpu = properties->deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU,
        .traits = {.has_parallel_threads = true}, /* on a CPU, as the lanes of a vector */
        .has_double = features.features.shaderFloat64,
    };
    read_limits(device, &all, &info);
    if (!info.is_gpu) {
        info.limits[LIMIT_CACHE_BYTES] = host_cache_bytes();
        info.last_level_bytes = host_all_caches_bytes();
        info.peak_gb_per_s = (double)host_core_count() * HOST_PEAK_GB_PER_S_A_CORE;
        return info;
    }
    info.traits = (struct device_traits)GPU_TRAITS;
    info.traits.is_integrated = properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    info.uuid = uuid_string(arena, all.core_11.deviceUUID);
    return info;
}

bool vulkan_probe(struct arena *arena, device_list *devices, struct failure *failure) {
    struct vulkan_api api;
    physical_device_list found = {0};
    if (!vulkan_api_init(&api, arena, &found, failure))
        return false;
    for (size_t i = 0; i < found.count; i++) {
        struct device_info info = describe(&api, arena, &found.items[i]);
        info.index = (unsigned)devices->count;
        info.hidden_before = (unsigned)i - info.index;
        if (found.items[i].properties.vendorID != NVIDIA_VENDOR || nvidia_describe(arena, &info))
            LIST_ADD(arena, *devices, info);
    }
    return true;
}
