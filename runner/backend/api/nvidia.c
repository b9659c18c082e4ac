#include "backend/api/nvidia.h"

#include <stdlib.h>

#include "backend/api/device.h"
#include "backend/api/dynlib.h"

/* These few declarations are the CUDA driver's stable interface, so that no toolkit is needed. */
static struct {
    int (*init)(unsigned flags);
    int (*get)(int *device, int index);
    int (*get_card_uuid)(void *uuid, int device);
    int (*get_uuid)(void *uuid, int device); /* a MIG instance's own */
    int (*get_attribute)(int *value, int attribute, int device);
    int (*retain_context)(void **context, int device);
} cuda;

static bool load_driver(void) {
    static const char *const files[] = {"libcuda.so.1"};
    static const char *const names[] = {
        "cuInit",
        "cuDeviceGet",
        "cuDeviceGetUuid",
        "cuDeviceGetUuid_v2",
        "cuDeviceGetAttribute",
        "cuDevicePrimaryCtxRetain",
    };
    struct failure unused;
    return dynlib_load(STRINGS(files), STRINGS(names), &cuda, &unused);
}

/* Returns the device's own UUID, or NULL if the driver does not list it. */
static const char *find_device(struct arena *arena, const char *uuid, int *device) {
    bool has_started = cuda.init(0) == 0;
    unsigned char card[16], own[16];
    for (int index = 0; has_started && !cuda.get(device, index); index++)
        if (!cuda.get_card_uuid(card, *device) && !cuda.get_uuid(own, *device) &&
            (string_equal(uuid_string(arena, card), uuid) ||
             string_equal(uuid_string(arena, own), uuid)))
            return uuid_string(arena, own);
    return NULL;
}

/* Vulkan tells no cache's size, and NVIDIA's OpenCL gives the sum of its first-level caches, which
 * would leave most of L2 warm. */
bool nvidia_describe(struct arena *arena, struct device_info *info) {
    enum { INTEGRATED = 18, COMPUTE_MODE = 20, CLOCK_RATE = 36, BUS_WIDTH = 37, L2_SIZE = 38 };
    if (!load_driver())
        return true;
    int device, values[L2_SIZE + 1] = {0};
    const char *uuid = find_device(arena, info->uuid, &device);
    if (!uuid)
        return !getenv("CUDA_VISIBLE_DEVICES");
    for (int attribute = INTEGRATED; attribute <= L2_SIZE; attribute++)
        cuda.get_attribute(&values[attribute], attribute, device);
    info->uuid = uuid;
    info->traits.is_integrated = values[INTEGRATED];
    info->traits.takes_one_context = values[COMPUTE_MODE];
    info->limits[LIMIT_CACHE_BYTES] = info->last_level_bytes = (size_t)values[L2_SIZE];
    device_set_peak(info, (size_t)values[CLOCK_RATE], (size_t)values[BUS_WIDTH]);
    return true;
}

bool nvidia_hold_clock(const char *uuid) {
    struct arena arena = {0};
    int device;
    void *context;
    bool ok = load_driver() && find_device(&arena, uuid, &device) &&
              cuda.retain_context(&context, device) == 0;
    arena_release(&arena);
    return ok;
}
