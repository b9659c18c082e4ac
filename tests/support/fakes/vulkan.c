/* A libvulkan.so.1 in front of the real one, at REAL_LOADER. It makes lavapipe describe itself as
 * an NVIDIA GPU with its own memory, so that ksweep's paths for a GPU run real shaders.
 *
 * FAKE_LOSING_GRID  the device is lost in a dispatch of this many groups
 * FAKE_FOREIGN      the first device is one that CUDA does not list, and must not be opened
 * FAKE_MIB          the size of the memory
 * FAKE_STAMPS       every time stamp is the same
 * FAKE_NO_DOUBLE    the device has no double precision */
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

#ifndef REAL_LOADER
#define REAL_LOADER "libvulkan.so.1"
#endif
#define REAL(function) ((PFN_##function)find_real(the_instance, #function))

static const char STATISTICS[] = "VK_KHR_pipeline_executable_properties";
static PFN_vkGetInstanceProcAddr find_real;
static VkInstance the_instance;
static bool is_lost;

static bool is_foreign(VkPhysicalDevice device) {
    static VkPhysicalDevice first;
    first = first ? first : device;
    return getenv("FAKE_FOREIGN") && device == first;
}

static void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *all) {
    REAL(vkGetPhysicalDeviceProperties2)(device, all);
    all->properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    all->properties.vendorID = 0x10DE;
    int uuid = is_foreign(device) ? 0x22 : 0x11;
    for (VkBaseOutStructure *next = all->pNext; next; next = next->pNext)
        if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES)
            memset(((VkPhysicalDeviceVulkan11Properties *)next)->deviceUUID, uuid, VK_UUID_SIZE);
}

/* A small memory keeps the buffer that flushes the cache small. */
static void get_memory(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties *memory) {
    REAL(vkGetPhysicalDeviceMemoryProperties)(device, memory);
    const char *mib = getenv("FAKE_MIB");
    memory->memoryHeaps[0].size = (mib ? strtoul(mib, NULL, 10) : 8) << 20;
}

/* The extension for statistics takes the place of the driver's first. */
static VkResult list_extensions(VkPhysicalDevice device, const char *layer, uint32_t *count,
                                VkExtensionProperties *extensions) {
    VkResult result = REAL(vkEnumerateDeviceExtensionProperties)(device, layer, count, extensions);
    if (extensions)
        memcpy(extensions[0].extensionName, STATISTICS, sizeof STATISTICS);
    return result;
}

/* The struct that comes before the one for statistics, or NULL. */
static VkBaseOutStructure *before_statistics(const void *chain) {
    VkBaseOutStructure *each = (VkBaseOutStructure *)chain;
    while (each->pNext &&
           each->pNext->sType !=
               VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR)
        each = each->pNext;
    return each->pNext ? each : NULL;
}

static void get_features(VkPhysicalDevice device, VkPhysicalDeviceFeatures2 *all) {
    VkBaseOutStructure *before = before_statistics(all);
    if (before) {
        ((VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR *)before->pNext)
            ->pipelineExecutableInfo = VK_TRUE;
        before->pNext = before->pNext->pNext;
    }
    REAL(vkGetPhysicalDeviceFeatures2)(device, all);
    all->features.shaderFloat64 &= !getenv("FAKE_NO_DOUBLE");
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device) {
    if (is_foreign(physical))
        abort();
    VkDeviceCreateInfo without = *info;
    without.ppEnabledExtensionNames++;
    without.enabledExtensionCount--;
    return REAL(vkCreateDevice)(physical, &without, allocator, device);
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const VkComputePipelineCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    VkComputePipelineCreateInfo without = *info;
    without.flags = 0;
    return REAL(vkCreateComputePipelines)(device, cache, count, &without, allocator, pipelines);
}

static VkResult get_statistics(VkDevice device, const VkPipelineExecutableInfoKHR *info,
                               uint32_t *count, VkPipelineExecutableStatisticKHR *statistics) {
    (void)device, (void)info;
    statistics[0] = (VkPipelineExecutableStatisticKHR){.name = "Binary Size", .value.u64 = 512};
    statistics[1] = (VkPipelineExecutableStatisticKHR){.name = "Register Count", .value.u64 = 23};
    *count = 2;
    return VK_SUCCESS;
}

static void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    const char *losing = getenv("FAKE_LOSING_GRID");
    is_lost |= losing && strtoul(losing, NULL, 10) == x;
    REAL(vkCmdDispatch)(commands, x, y, z);
}

static VkResult wait_for_fences(VkDevice device, uint32_t count, const VkFence *fences,
                                VkBool32 all, uint64_t timeout) {
    VkResult result = REAL(vkWaitForFences)(device, count, fences, all, timeout);
    return is_lost ? VK_ERROR_DEVICE_LOST : result;
}

static VkResult get_stamps(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                           size_t size, void *data, VkDeviceSize stride, VkQueryResultFlags flags) {
    VkResult result =
        REAL(vkGetQueryPoolResults)(device, pool, first, count, size, data, stride, flags);
    if (getenv("FAKE_STAMPS"))
        memset(data, 1, size);
    return result;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name);

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    static const struct {
        const char *name;
        void *function;
    } own[] = {{"vkGetPhysicalDeviceProperties2", get_properties},
               {"vkGetPhysicalDeviceMemoryProperties", get_memory},
               {"vkEnumerateDeviceExtensionProperties", list_extensions},
               {"vkGetPhysicalDeviceFeatures2", get_features},
               {"vkCreateDevice", create_device},
               {"vkCreateComputePipelines", create_pipelines},
               {"vkGetPipelineExecutableStatisticsKHR", get_statistics},
               {"vkCmdDispatch", dispatch},
               {"vkWaitForFences", wait_for_fences},
               {"vkGetQueryPoolResults", get_stamps}};
    find_real = dlsym(dlopen(REAL_LOADER, RTLD_NOW), "vkGetInstanceProcAddr");
    the_instance = instance;
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        if (!strcmp(name, own[i].name))
            return own[i].function;
    return find_real(instance, name);
}
