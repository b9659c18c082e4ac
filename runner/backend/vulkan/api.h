/* The Vulkan loader's functions, its devices, and their errors as failures. */
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "job/measurement.h"

/* clang-format off */
#define VULKAN_FUNCTIONS(X) \
    X(vkEnumeratePhysicalDevices) X(vkEnumerateDeviceExtensionProperties) \
    X(vkGetPhysicalDeviceProperties2) X(vkGetPhysicalDeviceFeatures2) \
    X(vkGetPhysicalDeviceMemoryProperties) X(vkGetPhysicalDeviceQueueFamilyProperties) \
    X(vkCreateDevice) X(vkGetDeviceQueue) X(vkQueueSubmit) X(vkCreateFence) \
    X(vkGetFenceStatus) X(vkWaitForFences) X(vkResetFences) \
    X(vkCreateBuffer) X(vkDestroyBuffer) X(vkGetBufferMemoryRequirements) X(vkBindBufferMemory) \
    X(vkAllocateMemory) X(vkFreeMemory) X(vkMapMemory) \
    X(vkCreateShaderModule) X(vkCreateDescriptorSetLayout) X(vkCreatePipelineLayout) \
    X(vkCreateComputePipelines) X(vkGetPipelineExecutableStatisticsKHR) \
    X(vkCreateDescriptorPool) X(vkAllocateDescriptorSets) X(vkFreeDescriptorSets) \
    X(vkUpdateDescriptorSets) X(vkCreateQueryPool) X(vkGetQueryPoolResults) \
    X(vkCreateCommandPool) X(vkAllocateCommandBuffers) X(vkBeginCommandBuffer) X(vkEndCommandBuffer) \
    X(vkCmdBindPipeline) X(vkCmdBindDescriptorSets) X(vkCmdPushConstants) X(vkCmdDispatch) \
    X(vkCmdCopyBuffer) X(vkCmdFillBuffer) X(vkCmdPipelineBarrier) \
    X(vkCmdResetQueryPool) X(vkCmdWriteTimestamp)
/* clang-format on */

#define VULKAN_MEMBER(function) PFN_##function function;

struct vulkan_api {
    VULKAN_FUNCTIONS(VULKAN_MEMBER)
};

/* A device that has Vulkan 1.2, and a queue for compute work. */
struct physical_device {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t queue_family, timestamp_bits;
    VkSubgroupFeatureFlags subgroup_operations;
    LIST(VkExtensionProperties) extensions;
};

typedef LIST(struct physical_device) physical_device_list;

/* Loads the library, makes an instance and lists its devices. Fails with `skipped`. */
bool vulkan_api_init(struct vulkan_api *api, struct arena *arena, physical_device_list *devices,
                     struct failure *failure);
/* How many threads a driver for the CPU starts. */
size_t vulkan_cpu_threads(void);
bool physical_device_has(const struct physical_device *device, const char *extension);

/* `action` completes "while ...". A lack of memory is `invalid`; all else is a crash. */
bool vulkan_check(VkResult result, const char *action, struct failure *failure);
