/* Finding devices, opening one, and loading code. */
#include <stdlib.h>

#include "backend/cuda/cuda.h"
#include "backend/cuda/cupti.h"
#include "backend/cuda/toolkit.h"
#include "base/elf.h"

/* The types that embedded/tensor_ceiling.cu can multiply, at a compute capability such as 86. */
static unsigned tensor_types(size_t capability) {
    return (capability >= 75 ? 1U << TYPE_HALF | 1U << TYPE_INT8 | 1U << TYPE_UINT8 : 0) |
           (capability >= 80 ? 1U << TYPE_BFLOAT16 | 1U << TYPE_FLOAT | 1U << TYPE_DOUBLE : 0);
}

void cuda_set_features(struct device_info *info, bool is_cooperative, bool has_clusters) {
    info->features =
        FEATURE_BIT(FEATURE_ADDRESSES) | FEATURE_BIT(FEATURE_IMAGES) |
        FEATURE_BIT(FEATURE_CARVEOUT) | FEATURE_BIT(FEATURE_GRAPHS) | FEATURE_BIT(FEATURE_TRACING) |
        FEATURE_BIT(FEATURE_GROUPS) | (is_cooperative ? FEATURE_BIT(FEATURE_COOPERATIVE) : 0) |
        (has_clusters ? FEATURE_BIT(FEATURE_CLUSTERS) | FEATURE_BIT(FEATURE_TENSOR_MAPS) : 0);
    info->tensor_map_alignment = _Alignof(CUtensorMap);
}

static void read_limits(const struct cuda_api *api, CUdevice handle, struct device_info *info) {
#define ATTRIBUTE(name) cuda_attribute(api, handle, CU_DEVICE_ATTRIBUTE_##name)
    info->limits[LIMIT_COMPUTE_UNITS] = ATTRIBUTE(MULTIPROCESSOR_COUNT);
    info->limits[LIMIT_MAX_BLOCK] = ATTRIBUTE(MAX_THREADS_PER_BLOCK);
    info->limits[LIMIT_SHARED_BYTES] = ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    info->limits[LIMIT_CACHE_BYTES] = info->last_level_bytes = ATTRIBUTE(L2_CACHE_SIZE);
    info->limits[LIMIT_WARP] = ATTRIBUTE(WARP_SIZE);
    for (int i = 0; i < 3; i++) {
        info->max_block[i] = cuda_attribute(api, handle, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + i);
        info->max_grid[i] = cuda_attribute(api, handle, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X + i);
    }
    info->constant_bytes = ATTRIBUTE(TOTAL_CONSTANT_MEMORY);
    info->texture_elements = ATTRIBUTE(MAXIMUM_TEXTURE1D_LINEAR_WIDTH);
    info->largest_buffer_bytes = info->limits[LIMIT_MEMORY_BYTES];
    cuda_set_features(info, api->has_v12 && ATTRIBUTE(COOPERATIVE_LAUNCH),
                      api->has_v12 && ATTRIBUTE(CLUSTER_LAUNCH));
    info->tensor_types = tensor_types(10 * ATTRIBUTE(COMPUTE_CAPABILITY_MAJOR) +
                                      ATTRIBUTE(COMPUTE_CAPABILITY_MINOR));
    info->traits.is_integrated = ATTRIBUTE(INTEGRATED);
    info->traits.takes_one_context = ATTRIBUTE(COMPUTE_MODE) != CU_COMPUTEMODE_DEFAULT;
    device_set_peak(info, ATTRIBUTE(MEMORY_CLOCK_RATE), ATTRIBUTE(GLOBAL_MEMORY_BUS_WIDTH));
#undef ATTRIBUTE
}

static bool describe(const struct cuda_api *api, struct arena *arena, struct device_info *info,
                     struct failure *failure) {
    const char *action = "listing devices";
    CUdevice handle;
    CUuuid uuid;
    char name[256];
    int version = 0;
    if (!cuda_check(api, api->cuDeviceGet(&handle, (int)info->index), action, failure) ||
        !cuda_check(api, api->cuDeviceGetName(name, sizeof name, handle), action, failure) ||
        !cuda_check(api, api->cuDeviceGetUuid(&uuid, handle), action, failure) ||
        !cuda_check(api, api->cuDriverGetVersion(&version), action, failure) ||
        !cuda_check(api, api->cuDeviceTotalMem(&info->limits[LIMIT_MEMORY_BYTES], handle), action,
                    failure))
        return false;
    info->name = arena_string(arena, name);
    info->uuid = uuid_string(arena, uuid.bytes);
    info->driver = arena_format(arena, "CUDA %d.%d", version / 1000, version % 1000 / 10);
    info->target =
        arena_format(arena, "sm_%zu%zu",
                     cuda_attribute(api, handle, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                     cuda_attribute(api, handle, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
    read_limits(api, handle, info);
    return true;
}

static bool probe(struct arena *arena, device_list *devices, struct failure *failure) {
    struct cuda_api api;
    int count = 0;
    if (!cuda_api_init(&api, failure) ||
        !cuda_check(&api, api.cuDeviceGetCount(&count), "listing devices", failure))
        return false;
    for (int index = 0; index < count; index++) {
        struct device_info info = {BACKEND_CUDA, (unsigned)index, .is_gpu = true,
                                   .traits = GPU_TRAITS, .has_double = true};
        if (!describe(&api, arena, &info, failure))
            return false;
        LIST_ADD(arena, *devices, info);
    }
    return true;
}

/* The context and all that is in it end with the process, sooner than they could one by one. */
static void close_device(struct device *base) {
    struct cuda_device *device = (struct cuda_device *)base;
    cupti_free(device->cupti);
    device_free(base);
}

static struct device *open_device(const struct device_info *info, struct failure *failure) {
    const char *action = "opening the device";
    struct cuda_device *device = memory_new(1, sizeof *device);
    device->base.info = info;
    if (cuda_api_init(&device->api, failure) &&
        CUDA_TRY(action, cuDeviceGet(&device->handle, (int)info->index)) &&
        CUDA_TRY(action, cuDevicePrimaryCtxRetain(&device->context, device->handle)) &&
        CUDA_TRY(action, cuCtxSetCurrent(device->context)) &&
        CUDA_TRY(action, cuStreamCreate(device->streams, CU_STREAM_DEFAULT)) &&
        CUDA_TRY(action, cuEventCreate(&device->signal, CU_EVENT_DISABLE_TIMING)))
        return &device->base;
    device_free(&device->base);
    return NULL;
}

static void add_peer(struct cuda_device *device, CUdevice other) {
    int can_reach = 0;
    if (other != device->handle && !LIST_ANY(known, device->peers, *known == other))
        device->api.cuDeviceCanAccessPeer(&can_reach, other, device->handle);
    if (can_reach)
        LIST_ADD(&device->base.arena, device->peers, other);
}

static bool open_group(const struct device_info *const *infos, size_t count,
                       struct device **devices, struct failure *failure) {
    for (size_t i = 0; i < count; i++)
        if (!(devices[i] = open_device(infos[i], failure)))
            return false;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            add_peer((struct cuda_device *)devices[i], ((struct cuda_device *)devices[j])->handle);
    return true;
}

static void select_device(struct device *base) {
    struct cuda_device *device = (struct cuda_device *)base;
    device->api.cuCtxSetCurrent(device->context);
}

/* A cubin keeps its variables in sections of their own. */
static bool has_variables(const struct binary *binary) {
    struct arena arena = {0};
    elf_section_list sections = elf_sections(
        &arena, (struct file_view){(const unsigned char *)binary->code.bytes, binary->code.length});
    bool found = !sections.count;
    EACH(section, sections)
        found |= string_starts(section->name, ".nv.global") && section->header.sh_size;
    arena_release(&arena);
    return found;
}

static bool unload(struct device *base, struct module *loaded) {
    struct cuda_device *device = (struct cuda_device *)base;
    struct cuda_module *module = (struct cuda_module *)loaded;
    return module->has_variables && device->api.cuModuleUnload(module->handle) == CUDA_SUCCESS;
}

static struct module *load(struct device *base, const struct binary *binary, const char *path,
                           struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    struct cuda_module *module = arena_new(&base->arena, 1, sizeof *module);
    if (binary_is_python(binary))
        return interpreter_load(binary, base->info, failure) ? (struct module *)module : NULL;
    if (binary_is_host_code(binary))
        return host_library_init(&module->library, path, failure) ? (struct module *)module : NULL;
    module->has_variables = has_variables(binary);
    CUresult result = device->api.cuModuleLoadData(&module->handle, binary->code.bytes);
    if (cuda_check(&device->api, result, "loading the kernel", failure))
        return (struct module *)module;
    if (result == CUDA_ERROR_NO_BINARY_FOR_GPU)
        failure_set(failure, STATUS_SKIPPED, "the kernel was compiled for another kind of GPU");
    int driver = 0;
    device->api.cuDriverGetVersion(&driver);
    if (result == CUDA_ERROR_INVALID_IMAGE && toolkit_version() / 1000 > driver / 1000)
        failure_set(failure, STATUS_SKIPPED,
                    "the driver cannot load code of CUDA %d; set CUDA_HOME to a toolkit of CUDA %d",
                    toolkit_version() / 1000, driver / 1000);
    return NULL;
}

const struct driver cuda_driver = {
    .probe = probe,
    .open = open_device,
    .open_group = open_group,
    .select = select_device,
    .close = close_device,
    .load = load,
    .unload = unload,
    .alloc = cuda_alloc,
    .free = cuda_free,
    .write = cuda_write,
    .read = cuda_read,
    .copy = cuda_copy,
    .fill = cuda_fill,
    .copy_image = cuda_copy_image,
    .set_symbol = cuda_set_symbol,
    .prepare = cuda_prepare,
    .rebind = cuda_rebind,
    .discard = cuda_discard,
    .start_timing = cuda_start_timing,
    .enqueue = cuda_enqueue,
    .wait = cuda_wait,
    .wait_for_stream = cuda_wait_for_stream,
    .order = cuda_order,
    .begin_span = cuda_begin_span,
    .end_span = cuda_end_span,
    .begin_graph = cuda_begin_graph,
    .end_graph = cuda_end_graph,
    .collect = cuda_collect,
    .count = cuda_count,
};
