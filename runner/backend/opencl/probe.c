#include <limits.h>
#include <string.h>

#include "backend/opencl/opencl.h"
#include "host/cpu.h"

/* From the extensions cl_khr_device_uuid and cl_nv_device_attribute_query. */
enum { DEVICE_UUID = 0x106A, DEVICE_WARP_SIZE_NV = 0x4003, NVIDIA_VENDOR = 0x10DE };

/* NVIDIA's OpenCL gives the sum of its first-level caches as the cache's size, which would leave
 * most of L2 warm. Its CUDA driver is always beside it, and knows. These few declarations are the
 * driver's stable interface, so that no toolkit is needed. */
static void ask_cuda_driver(struct arena *arena, struct device_info *info) {
    static const char *const files[] = {"libcuda.so.1"};
    static const char *const names[] = {"cuInit", "cuDeviceGet", "cuDeviceGetUuid",
                                        "cuDeviceGetAttribute"};
    enum { MEMORY_CLOCK_RATE = 36, MEMORY_BUS_WIDTH = 37, L2_CACHE_SIZE = 38 };
    struct {
        int (*init)(unsigned flags);
        int (*get)(int *device, int index);
        int (*get_uuid)(void *uuid, int device);
        int (*get_attribute)(int *value, int attribute, int device);
    } cuda;
    struct failure unused;
    if (!dynlib_load(STRINGS(files), STRINGS(names), &cuda, &unused) || cuda.init(0))
        return;
    unsigned char uuid[16];
    for (int index = 0, device, clock, width, cache; !cuda.get(&device, index); index++)
        if (!cuda.get_uuid(uuid, device) && string_equal(uuid_string(arena, uuid), info->uuid) &&
            !cuda.get_attribute(&clock, MEMORY_CLOCK_RATE, device) &&
            !cuda.get_attribute(&width, MEMORY_BUS_WIDTH, device) &&
            !cuda.get_attribute(&cache, L2_CACHE_SIZE, device)) {
            info->limits[LIMIT_CACHE_BYTES] = (size_t)cache;
            info->peak_gb_per_s = memory_peak_gb_per_s((size_t)clock, (size_t)width);
        }
}

static void read_limits(const struct opencl_api *api, cl_device_id handle,
                        struct device_info *info) {
    size_t warp = opencl_number(api, handle, DEVICE_WARP_SIZE_NV), sizes[16] = {0};
    info->limits[LIMIT_COMPUTE_UNITS] = opencl_number(api, handle, CL_DEVICE_MAX_COMPUTE_UNITS);
    info->limits[LIMIT_MAX_BLOCK] = opencl_number(api, handle, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    info->limits[LIMIT_SHARED_BYTES] = opencl_number(api, handle, CL_DEVICE_LOCAL_MEM_SIZE);
    info->limits[LIMIT_CACHE_BYTES] = opencl_number(api, handle, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    info->limits[LIMIT_MEMORY_BYTES] = opencl_number(api, handle, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->limits[LIMIT_WARP] =
        warp           ? warp
        : info->is_gpu ? 64
                       : opencl_number(api, handle, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    api->clGetDeviceInfo(handle, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL);
    for (int i = 0; i < 3; i++) {
        info->max_block[i] = sizes[i];
        info->max_grid[i] = UINT32_MAX;
    }
    info->constant_bytes = opencl_number(api, handle, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    info->largest_buffer_bytes = opencl_number(api, handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    if (opencl_number(api, handle, CL_DEVICE_IMAGE_SUPPORT)) {
        info->features = FEATURE_BIT(FEATURE_IMAGES);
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
        .has_double = opencl_number(api, handle, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
        .compiles_in_context = !is_cpu,
        .builds_at_launch = is_cpu && strcasestr(version, "pocl"),
    };
    info.target = info.name;
    unsigned char uuid[16];
    if (!is_cpu && api->clGetDeviceInfo(handle, DEVICE_UUID, sizeof uuid, uuid, NULL) == CL_SUCCESS)
        info.uuid = uuid_string(arena, uuid);
    read_limits(api, handle, &info);
    if (is_cpu)
        info.peak_gb_per_s = (double)info.limits[LIMIT_COMPUTE_UNITS] * HOST_PEAK_GB_PER_S_A_CORE;
    if (opencl_number(api, handle, CL_DEVICE_VENDOR_ID) == NVIDIA_VENDOR)
        ask_cuda_driver(arena, &info);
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
