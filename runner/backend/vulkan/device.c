/* Opening a device, with every feature that a compute shader may use. */
#include <stdlib.h>

#include "backend/api/perf_events.h"
#include "backend/vulkan/vulkan.h"

/* A driver fills in a struct of features, and takes it back to turn them on. */
struct extension_features {
    VkStructureType type;
    void *next;
    VkBool32 features[16];
};

/* Types and capabilities are numbers, since older headers lack some of their names. */
static const struct {
    const char *name;
    int features_type;
    int capabilities[5]; /* of SPIR-V: the one that each of its first features gives, or 0 */
} extensions[] = {
    {"VK_KHR_pipeline_executable_properties", 1000269000, {0}},
    {"VK_KHR_shader_clock", 1000181000, {5055}},
    {"VK_KHR_workgroup_memory_explicit_layout", 1000336000, {4428, 0, 4429, 4430}},
    {"VK_KHR_cooperative_matrix", 1000506000, {6022}},
    {"VK_NV_cooperative_matrix", 1000249000, {5357}},
    {"VK_EXT_shader_atomic_float", 1000260000, {0, 6033, 0, 6034}},
    {"VK_EXT_shader_atomic_float2", 1000273000, {0, 6095, 5616, 5612, 5613}},
};

struct all_features {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan11Features core_11;
    VkPhysicalDeviceVulkan12Features core_12;
    VkPhysicalDeviceVulkan13Features core_13;
    struct extension_features of_extensions[COUNT_OF(extensions)];
    string_list extension_names;
};

static void read_features(struct vulkan_device *device, struct all_features *all) {
    struct arena *arena = &device->base.arena;
    *all = (struct all_features){
        .core = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &all->core_11},
        .core_11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &all->core_12},
        .core_12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES},
        .core_13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES}};
    if (device->physical.properties.apiVersion >= VK_API_VERSION_1_3)
        all->core_12.pNext = &all->core_13;
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (!physical_device_has(&device->physical, extensions[i].name))
            continue;
        all->of_extensions[i] = (struct extension_features){
            (VkStructureType)extensions[i].features_type, .next = all->core.pNext};
        all->core.pNext = &all->of_extensions[i];
        LIST_ADD(arena, all->extension_names, extensions[i].name);
    }
    device->api.vkGetPhysicalDeviceFeatures2(device->physical.handle, &all->core);
    device->has_statistics = all->of_extensions[0].features[0];
    /* These would slow a shader down. */
    all->core.features.robustBufferAccess = all->core_13.robustImageAccess = VK_FALSE;
    all->core_11.protectedMemory = all->core_12.bufferDeviceAddressCaptureReplay = VK_FALSE;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (string_ends(extensions[i].name, "cooperative_matrix")) /* its robust access */
            all->of_extensions[i].features[1] = VK_FALSE;
}

static void list_capabilities(struct vulkan_device *device, const struct all_features *all) {
    const struct {
        SpvCapability capability;
        VkBool32 is_there;
    } core[] = {
        {SpvCapabilityMatrix, true},
        {SpvCapabilityShader, true},
        {SpvCapabilityShaderNonUniform, true},
        {SpvCapabilityDenormPreserve, true},
        {SpvCapabilityDenormFlushToZero, true},
        {SpvCapabilitySignedZeroInfNanPreserve, true},
        {SpvCapabilityRoundingModeRTE, true},
        {SpvCapabilityRoundingModeRTZ, true},
        {SpvCapabilityVariablePointersStorageBuffer, all->core_11.variablePointersStorageBuffer},
        {SpvCapabilityVariablePointers, all->core_11.variablePointers},
        {SpvCapabilityVulkanMemoryModel, all->core_12.vulkanMemoryModel},
        {SpvCapabilityVulkanMemoryModelDeviceScope, all->core_12.vulkanMemoryModelDeviceScope},
        {SpvCapabilityDotProduct, all->core_13.shaderIntegerDotProduct},
        {SpvCapabilityDotProductInputAll, all->core_13.shaderIntegerDotProduct},
        {SpvCapabilityDotProductInput4x8Bit, all->core_13.shaderIntegerDotProduct},
        {SpvCapabilityDotProductInput4x8BitPacked, all->core_13.shaderIntegerDotProduct},
        {SpvCapabilityStorageUniform16, all->core_11.uniformAndStorageBuffer16BitAccess},
        {SpvCapabilityUniformAndStorageBuffer8BitAccess,
         all->core_12.uniformAndStorageBuffer8BitAccess},
        {SpvCapabilityFloat64, all->core.features.shaderFloat64},
        {SpvCapabilityInt64, all->core.features.shaderInt64},
        {SpvCapabilityInt16, all->core.features.shaderInt16},
        {SpvCapabilityFloat16, all->core_12.shaderFloat16},
        {SpvCapabilityInt8, all->core_12.shaderInt8},
        {SpvCapabilityInt64Atomics, all->core_12.shaderBufferInt64Atomics},
        {SpvCapabilityStorageBuffer16BitAccess, all->core_11.storageBuffer16BitAccess},
        {SpvCapabilityStorageBuffer8BitAccess, all->core_12.storageBuffer8BitAccess},
        {SpvCapabilityStoragePushConstant16, all->core_11.storagePushConstant16},
        {SpvCapabilityStoragePushConstant8, all->core_12.storagePushConstant8},
    };
    struct arena *arena = &device->base.arena;
    for (size_t i = 0; i < COUNT_OF(core); i++)
        if (core[i].is_there)
            LIST_ADD(arena, device->capabilities, core[i].capability);
    for (size_t bit = 0; bit <= SpvCapabilityGroupNonUniformQuad - SpvCapabilityGroupNonUniform;
         bit++)
        if (device->physical.subgroup_operations >> bit & 1) /* they are in the same order */
            LIST_ADD(arena, device->capabilities, SpvCapabilityGroupNonUniform + bit);
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        for (size_t k = 0; k < COUNT_OF(extensions[i].capabilities); k++)
            if (all->of_extensions[i].features[k])
                LIST_ADD(arena, device->capabilities, (size_t)extensions[i].capabilities[k]);
}

static bool create_device(struct vulkan_device *device, struct failure *failure) {
    struct all_features all;
    read_features(device, &all);
    list_capabilities(device, &all);
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = device->physical.queue_family,
                                     .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               &all.core,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = (uint32_t)all.extension_names.count,
                               .ppEnabledExtensionNames = all.extension_names.items};
    return VULKAN_TRY("opening the device",
                      vkCreateDevice(device->physical.handle, &info, NULL, &device->handle));
}

/* The device and all that is in it end with the process. */
static void close_device(struct device *base) {
    struct vulkan_device *device = (struct vulkan_device *)base;
    free(device->staging);
    device_free(base);
}

static struct device *open_device(const struct device_info *info, struct failure *failure) {
    struct vulkan_device *device = memory_new(1, sizeof *device);
    physical_device_list all = {0};
    size_t position = info->hidden_before + info->index;
    device->base.info = info;
    if (vulkan_api_init(&device->api, &device->base.arena, &all, failure) &&
        (position < all.count || failure_set(failure, STATUS_PENDING, "the device is gone"))) {
        device->physical = all.items[position];
        if (create_device(device, failure) && vulkan_commands_init(device, failure) &&
            vulkan_staging_init(device, failure))
            return &device->base;
    }
    close_device(&device->base);
    return NULL;
}

const struct driver vulkan_driver = {
    .probe = vulkan_probe,
    .open = open_device,
    .close = close_device,
    .load = vulkan_load,
    .alloc = vulkan_alloc,
    .free = vulkan_free,
    .write = vulkan_write,
    .read = vulkan_read,
    .copy = vulkan_copy,
    .fill = vulkan_fill,
    .prepare = vulkan_prepare,
    .build_ahead = vulkan_build_ahead,
    .rebind = vulkan_rebind,
    .discard = vulkan_discard,
    .start_timing = vulkan_start_timing,
    .enqueue = vulkan_enqueue,
    .wait = vulkan_wait,
    .order = vulkan_order,
    .begin_span = vulkan_begin_span,
    .end_span = vulkan_end_span,
    .collect = vulkan_collect,
    .count = perf_count,
};
