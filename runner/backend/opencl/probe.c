#include <limits.h>
#include <string.h>

#include "backend/api/nvidia.h"
#include "backend/opencl/opencl.h"
#include "host/cpu.h"

/* From OpenCL 3.0, cl_khr_device_uuid, and the vendors' extensions for device attributes. */
enum {
    DEVICE_PREFERRED_GROUP_MULTIPLE = 0x1067,
    DEVICE_UUID = 0x106A,
    DEVICE_WARP_SIZE_NV = 0x4003,
    DEVICE_BOARD_NAME_AMD = 0x4038,
    DEVICE_WAVEFRONT_WIDTH_AMD = 0x4043,
};
enum { AMD_VENDOR = 0x1002 };

/* AMD's driver gives the instruction set as the device's name, and a first-level cache's size as
 * the cache's. The sizes here are the largest last-level caches of each family, from AMD's data
 * sheets. */
static void describe_amd(const struct opencl_api *api, struct arena *arena, cl_device_id handle,
                         struct device_info *info) {
    static const struct {
        const char *family;
        size_t mib;
    } caches[] = {{"gfx90", 8},  {"gfx101", 4},  {"gfx103", 128},
                  {"gfx11", 96}, {"gfx120", 64}, {"", 256}};
    const char *board = opencl_text(api, arena, handle, DEVICE_BOARD_NAME_AMD);
    info->name = *board ? board : info->name;
    size_t i = 0;
    while (!string_starts(info->target, caches[i].family))
        i++;
    info->limits[LIMIT_CACHE_BYTES] = info->last_level_bytes = caches[i].mib << 20;
}

static size_t warp_of(const struct opencl_api *api, cl_device_id handle, bool is_gpu) {
    static const cl_device_info properties[] = {DEVICE_WARP_SIZE_NV, DEVICE_WAVEFRONT_WIDTH_AMD,
                                                DEVICE_PREFERRED_GROUP_MULTIPLE};
    size_t warp = is_gpu ? 0 : opencl_number(api, handle, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    for (size_t i = 0; !warp && i < COUNT_OF(properties); i++)
        warp = opencl_number(api, handle, properties[i]);
    return warp ? warp : 64;
}

static void read_limits(const struct opencl_api *api, cl_device_id handle,
                        struct device_info *info) {
    size_t sizes[16] = {0};
    info->limits[LIMIT_COMPUTE_UNITS] = opencl_number(api, handle, CL_DEVICE_MAX_COMPUTE_UNITS);
    info->limits[LIMIT_MAX_BLOCK] = opencl_number(api, handle, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    info->limits[LIMIT_SHARED_BYTES] = opencl_number(api, handle, CL_DEVICE_LOCAL_MEM_SIZE);
    info->limits[LIMIT_CACHE_BYTES] = opencl_number(api, handle, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    info->limits[LIMIT_MEMORY_BYTES] = opencl_number(api, handle, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->limits[LIMIT_WARP] = warp_of(api, handle, info->is_gpu);
    api->clGetDeviceInfo(handle, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL);
    for (int i = 0; i < 3; i++) {
        info->max_block[i] = sizes[i];
        info->max_grid[i] = UINT32_MAX;
    }
    info->constant_bytes = opencl_number(api, handle, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    info->largest_buffer_bytes = opencl_number(api, handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    if (opencl_number(api, handle, CL_DEVICE_IMAGE_SUPPORT)) {
        info->features |= FEATURE_BIT(FEATURE_IMAGES);
        info->texture_elements = opencl_number(api, handle, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE);
    }
}

static struct device_info describe(const struct opencl_api *api, struct arena *arena,
                                   cl_device_id handle) {
    bool is_cpu = opencl_number(api, handle, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
    const char *version = opencl_text(api, arena, handle, CL_DEVICE_VERSION);
    const char *detail = strstr(version, " HSTR"); /* PoCL's, of its target */
    struct device_info info = {
        .backend = BACKEND_OPENCL,
        .name = opencl_text(api, arena, handle, CL_DEVICE_NAME),
        .driver = arena_format(arena, "%.*s, driver %s", (int)(detail ? detail - version : INT_MAX),
                               version, opencl_text(api, arena, handle, CL_DRIVER_VERSION)),
        .is_gpu = !is_cpu,
        .traits = is_cpu ? (struct device_traits){0} : (struct device_traits)GPU_TRAITS,
        .features = FEATURE_BIT(FEATURE_GROUPS),
        .has_double = opencl_number(api, handle, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
        .compiles_in_context = !is_cpu,
        .builds_at_launch = is_cpu && strcasestr(version, "pocl"),
    };
    info.target = info.name;
    unsigned char uuid[16];
    if (!is_cpu && api->clGetDeviceInfo(handle, DEVICE_UUID, sizeof uuid, uuid, NULL) == CL_SUCCESS)
        info.uuid = uuid_string(arena, uuid);
    read_limits(api, handle, &info);
    size_t vendor = opencl_number(api, handle, CL_DEVICE_VENDOR_ID);
    info.traits.is_integrated =
        !is_cpu && opencl_number(api, handle, CL_DEVICE_HOST_UNIFIED_MEMORY);
    if (is_cpu) {
        info.peak_gb_per_s = (double)info.limits[LIMIT_COMPUTE_UNITS] * HOST_PEAK_GB_PER_S_A_CORE;
        info.last_level_bytes = host_all_caches_bytes();
    } else if (vendor == NVIDIA_VENDOR) {
        nvidia_describe(arena, &info);
    } else if (vendor == AMD_VENDOR) {
        describe_amd(api, arena, handle, &info);
    }
    return info;
}

bool opencl_probe(struct arena *arena, device_list *devices, struct failure *failure) {
    struct opencl_api api;
    opencl_device_list handles = {0};
    if (!opencl_api_init(&api, arena, &handles, failure))
        return false;
    for (size_t i = 0; i < handles.count; i++) {
        LIST_ADD(arena, *devices, describe(&api, arena, handles.items[i]));
        devices->items[i].index = (unsigned)i;
    }
    return true;
}
