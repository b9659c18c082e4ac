#include "backend/api/nvidia.h"

#include <stdlib.h>

#include "backend/api/device.h"
#include "backend/api/dynlib.h"

/* Vulkan tells no cache's size, and NVIDIA's OpenCL gives the sum of its first-level caches, which
 * would leave most of L2 warm. These few declarations are the CUDA driver's stable interface, so
 * that no toolkit is needed. */
bool nvidia_describe(struct arena *arena, struct device_info *info) {
    static const char *const files[] = {"libcuda.so.1"};
    static const char *const names[] = {"cuInit", "cuDeviceGet", "cuDeviceGetUuid",
                                        "cuDeviceGetUuid_v2", "cuDeviceGetAttribute"};
    enum { INTEGRATED = 18, COMPUTE_MODE = 20, CLOCK_RATE = 36, BUS_WIDTH = 37, L2_SIZE = 38 };
    struct {
        int (*init)(unsigned flags);
        int (*get)(int *device, int index);
        int (*get_card_uuid)(void *uuid, int device);
        int (*get_uuid)(void *uuid, int device); /* a MIG instance's own */
        int (*get_attribute)(int *value, int attribute, int device);
    } cuda;
    struct failure unused;
    if (!dynlib_load(STRINGS(files), STRINGS(names), &cuda, &unused))
        return true;
    bool has_started = cuda.init(0) == 0;
    unsigned char card[16], own[16];
    for (int index = 0, device; has_started && !cuda.get(&device, index); index++) {
        if (cuda.get_card_uuid(card, device) || cuda.get_uuid(own, device) ||
            !(string_equal(uuid_string(arena, card), info->uuid) ||
              string_equal(uuid_string(arena, own), info->uuid)))
            continue;
        int values[L2_SIZE + 1] = {0};
        for (int attribute = INTEGRATED; attribute <= L2_SIZE; attribute++)
            cuda.get_attribute(&values[attribute], attribute, device);
        info->uuid = uuid_string(arena, own);
        info->traits.is_integrated = values[INTEGRATED];
        info->traits.takes_one_context = values[COMPUTE_MODE];
        info->limits[LIMIT_CACHE_BYTES] = info->last_level_bytes = (size_t)values[L2_SIZE];
        device_set_peak(info, (size_t)values[CLOCK_RATE], (size_t)values[BUS_WIDTH]);
        return true;
    }
    return !getenv("CUDA_VISIBLE_DEVICES");
}
