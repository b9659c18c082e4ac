/* The CUDA driver's functions, and its errors as failures. */
#pragma once

#include <cuda.h>

#include "backend/api/dynlib.h"

/* The first version is in every driver; the header's choice needs one from CUDA 12.8. */
#undef cuEventElapsedTime
CUresult CUDAAPI cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end);

/* clang-format off */
#define CUDA_FUNCTIONS(X) \
    X(cuInit) X(cuDriverGetVersion) X(cuGetErrorName) X(cuGetErrorString) \
    X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetName) X(cuDeviceGetUuid) \
    X(cuDeviceGetAttribute) X(cuDeviceTotalMem) X(cuDeviceCanAccessPeer) \
    X(cuDevicePrimaryCtxRetain) X(cuCtxSetCurrent) X(cuCtxSynchronize) \
    X(cuStreamCreate) X(cuStreamWaitValue32) X(cuStreamWaitEvent) X(cuLaunchHostFunc) \
    X(cuStreamSynchronize) \
    X(cuEventCreate) X(cuEventRecord) X(cuEventSynchronize) X(cuEventElapsedTime) \
    X(cuModuleLoadData) X(cuModuleUnload) X(cuModuleGetFunction) X(cuModuleGetGlobal) \
    X(cuFuncGetAttribute) X(cuFuncSetAttribute) X(cuLaunchKernel) \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor) X(cuOccupancyMaxPotentialBlockSize) \
    X(cuMemAlloc) X(cuMemFree) X(cuMemGetAllocationGranularity) X(cuMemAddressReserve) \
    X(cuMemAddressFree) X(cuMemCreate) X(cuMemRelease) X(cuMemMap) X(cuMemUnmap) X(cuMemSetAccess) \
    X(cuMemHostAlloc) X(cuMemHostRegister) X(cuMemHostUnregister) X(cuMemHostGetDevicePointer) \
    X(cuMemcpyHtoD) X(cuMemcpyDtoH) X(cuMemcpyAsync) X(cuMemcpy2DAsync) X(cuMemsetD8Async) \
    X(cuTexObjectCreate) X(cuTexObjectDestroy) X(cuSurfObjectCreate) X(cuSurfObjectDestroy) \
    X(cuArray3DCreate) X(cuArrayDestroy) X(cuMemcpy3DAsync) \
    X(cuStreamBeginCapture) X(cuStreamEndCapture) X(cuGraphGetNodes) X(cuGraphDestroy) \
    X(cuGraphInstantiateWithFlags) X(cuGraphLaunch) X(cuGraphExecDestroy)
/* Drivers before CUDA 12 lack these. */
#define CUDA_12_FUNCTIONS(X) X(cuLaunchKernelEx) X(cuTensorMapEncodeTiled)
/* clang-format on */

struct cuda_api {
    CUDA_FUNCTIONS(DYNLIB_MEMBER)
    struct {
        CUDA_12_FUNCTIONS(DYNLIB_MEMBER)
    } v12;
    bool has_v12;
};

/* Loads and starts the driver. Fails with `skipped`. */
bool cuda_api_init(struct cuda_api *api, struct failure *failure);
/* `action` completes "while ...". What the device cannot do is `invalid`; all else is a crash. */
bool cuda_check(const struct cuda_api *api, CUresult result, const char *action,
                struct failure *failure);
size_t cuda_attribute(const struct cuda_api *api, CUdevice device, CUdevice_attribute attribute);
