/* Copies between any two kinds of memory. */
#include "backend/cuda/cuda.h"

CUDA_MEMCPY2D cuda_describe_copy(const struct binding *binding) {
    const struct region *region = &binding->operation->region;
    CUDA_MEMCPY2D copy = {
        .srcMemoryType = CU_MEMORYTYPE_DEVICE,
        .srcDevice = cuda_address(binding, 0),
        .srcPitch = region->from_pitch,
        .dstMemoryType = CU_MEMORYTYPE_DEVICE,
        .dstDevice = cuda_address(binding, 1),
        .dstPitch = region->to_pitch,
        .WidthInBytes = region->width,
        .Height = region->height,
    };
    if ((copy.srcHost = host_address(binding, 0)))
        copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    if ((copy.dstHost = host_address(binding, 1)))
        copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    return copy;
}

bool cuda_start_copy(struct device *device, const CUDA_MEMCPY2D *copy, CUstream stream,
                     struct failure *failure) {
    if (copy->Height > 1)
        return CUDA_TRY("copying", cuMemcpy2DAsync(copy, stream));
    /* With unified addresses the driver knows each end's kind. */
    CUdeviceptr from = copy->srcHost ? (uintptr_t)copy->srcHost : copy->srcDevice;
    CUdeviceptr to = copy->dstHost ? (uintptr_t)copy->dstHost : copy->dstDevice;
    return CUDA_TRY("copying", cuMemcpyAsync(to, from, copy->WidthInBytes, stream));
}
