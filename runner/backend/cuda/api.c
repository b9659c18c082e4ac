#include "backend/cuda/api.h"

#include "base/text.h"

bool cuda_api_init(struct cuda_api *api, struct failure *failure) {
    static const char *const files[] = {"libcuda.so.1"};
    static const char *const names[] = {CUDA_FUNCTIONS(DYNLIB_NAME)};
    if (!dynlib_load(STRINGS(files), STRINGS(names), api, failure))
        return failure_set(failure, STATUS_SKIPPED, "no NVIDIA driver: %s", failure->reason);
    static const char *const newer[] = {CUDA_12_FUNCTIONS(DYNLIB_NAME)};
    api->has_v12 = dynlib_load(STRINGS(files), STRINGS(newer), &api->v12, &(struct failure){0});
    CUresult result = api->cuInit(0);
    bool is_absent = result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_STUB_LIBRARY;
    return cuda_check(api, result, "starting the driver", failure) ||
           failure_set(failure, is_absent ? STATUS_SKIPPED : STATUS_PENDING, "%s", failure->reason);
}

bool cuda_check(const struct cuda_api *api, CUresult result, const char *action,
                struct failure *failure) {
    if (result == CUDA_SUCCESS)
        return true;
    const char *name = NULL, *meaning = NULL;
    api->cuGetErrorName(result, &name);
    api->cuGetErrorString(result, &meaning);
    bool is_limit = result == CUDA_ERROR_OUT_OF_MEMORY || result == CUDA_ERROR_INVALID_VALUE ||
                    result == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES ||
                    result == CUDA_ERROR_INVALID_CLUSTER_SIZE ||
                    result == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE ||
                    result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    return failure_set(failure, is_limit ? STATUS_INVALID : STATUS_CRASHED, "%s while %s (%s)",
                       meaning ? meaning : "an unknown error", action, name ? name : "?");
}

size_t cuda_attribute(const struct cuda_api *api, CUdevice device, CUdevice_attribute attribute) {
    int value = 0;
    return api->cuDeviceGetAttribute(&value, attribute, device) == CUDA_SUCCESS ? (size_t)value : 0;
}
