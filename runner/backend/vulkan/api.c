#include "backend/vulkan/api.h"

#include <stdlib.h>

#include "backend/api/dynlib.h"
#include "base/text.h"
#include "host/cpu.h"

static const char LAVAPIPE_THREADS[] = "LP_NUM_THREADS";

/* The first family that can compute. It also has graphics on a GPU, as most programs' queue does.
 */
static bool find_queue(const struct vulkan_api *api, struct physical_device *device) {
    VkQueueFamilyProperties families[16];
    uint32_t count = COUNT_OF(families);
    api->vkGetPhysicalDeviceQueueFamilyProperties(device->handle, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        device->queue_family = i;
        device->timestamp_bits = families[i].timestampValidBits;
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT)
            return true;
    }
    return false;
}

static bool describe(const struct vulkan_api *api, struct arena *arena,
                     struct physical_device *device) {
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &subgroups};
    uint32_t count = 0;
    api->vkGetPhysicalDeviceProperties2(device->handle, &all);
    device->properties = all.properties;
    device->subgroup_operations = subgroups.supportedOperations;
    api->vkGetPhysicalDeviceMemoryProperties(device->handle, &device->memory);
    api->vkEnumerateDeviceExtensionProperties(device->handle, NULL, &count, NULL);
    LIST_EXPECT(arena, device->extensions, count);
    api->vkEnumerateDeviceExtensionProperties(device->handle, NULL, &count,
                                              device->extensions.items);
    device->extensions.count = count;
    return all.properties.apiVersion >= VK_API_VERSION_1_2 && find_queue(api, device);
}

/* The instance ends with the process. */
static bool make_instance(PFN_vkGetInstanceProcAddr find, VkInstance *instance,
                          struct failure *failure) {
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "ksweep",
                                     .apiVersion = VK_MAKE_API_VERSION(0, 1, 3, 0)};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    if (*instance)
        return true;
    VkResult result = ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return failure_set(failure, STATUS_SKIPPED, "no Vulkan driver is installed");
    return vulkan_check(result, "starting Vulkan", failure);
}

bool vulkan_api_init(struct vulkan_api *api, struct arena *arena, physical_device_list *devices,
                     struct failure *failure) {
    static const char *const files[] = {"libvulkan.so.1"};
    static const char *const names[] = {"vkGetInstanceProcAddr"};
    static VkInstance instance;
    PFN_vkGetInstanceProcAddr find;
    /* lavapipe would start a thread for each core, whatever the job's share of them. With 0, it
     * would give each dispatch new shared memory, which cannot be poisoned. */
    setenv(LAVAPIPE_THREADS, arena_format(arena, "%zu", vulkan_cpu_threads()), 1);
    if (!dynlib_load(STRINGS(files), STRINGS(names), &find, failure) ||
        !make_instance(find, &instance, failure))
        return false;
#define FIND(function) api->function = (PFN_##function)find(instance, #function);
    VULKAN_FUNCTIONS(FIND)
#undef FIND
    VkPhysicalDevice handles[64];
    uint32_t count = COUNT_OF(handles);
    if (api->vkEnumeratePhysicalDevices(instance, &count, handles) < 0)
        count = 0; /* as it does where no driver finds its hardware */
    for (uint32_t i = 0; i < count; i++) {
        struct physical_device device = {.handle = handles[i]};
        if (describe(api, arena, &device))
            LIST_ADD(arena, *devices, device);
    }
    return devices->count || !count ||
           failure_set(failure, STATUS_SKIPPED, "none of its devices has Vulkan 1.2");
}

size_t vulkan_cpu_threads(void) {
    const char *setting = getenv(LAVAPIPE_THREADS);
    long threads = setting ? strtol(setting, NULL, 10) : 0;
    return threads > 0 ? (size_t)threads : host_core_count();
}

bool physical_device_has(const struct physical_device *device, const char *extension) {
    return LIST_ANY(each, device->extensions, string_equal(each->extensionName, extension));
}

bool vulkan_check(VkResult result, const char *action, struct failure *failure) {
    switch (result) {
    case VK_SUCCESS: return true;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return failure_set(failure, STATUS_INVALID, "the host ran out of memory while %s", action);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return failure_set(failure, STATUS_INVALID, "the device ran out of memory while %s",
                           action);
    case VK_ERROR_DEVICE_LOST:
        return failure_set(failure, STATUS_CRASHED, "the device was lost while %s", action);
    default:
        return failure_set(failure, STATUS_CRASHED, "Vulkan gave the error %d while %s", result,
                           action);
    }
}
