/* The OpenCL ICD loader's functions, and their errors as failures. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "backend/api/dynlib.h"
#include "job/device_info.h"

/* clang-format off */
#define OPENCL_FUNCTIONS(X) \
    X(clGetPlatformIDs) X(clGetDeviceIDs) X(clGetDeviceInfo) \
    X(clGetExtensionFunctionAddressForPlatform) \
    X(clCreateContext) X(clReleaseContext) X(clCreateCommandQueue) X(clFlush) X(clFinish) X(clWaitForEvents) \
    X(clGetCommandQueueInfo) X(clReleaseCommandQueue) \
    X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clBuildProgram) \
    X(clGetProgramInfo) X(clGetProgramBuildInfo) X(clReleaseProgram) \
    X(clCreateKernel) X(clReleaseKernel) X(clGetKernelInfo) X(clGetKernelArgInfo) \
    X(clGetKernelWorkGroupInfo) X(clSetKernelArg) X(clEnqueueNDRangeKernel) \
    X(clCreateBuffer) X(clCreateSubBuffer) X(clCreateImage) X(clReleaseMemObject) \
    X(clEnqueueWriteBuffer) X(clEnqueueReadBuffer) X(clEnqueueCopyBuffer) X(clEnqueueFillBuffer) \
    X(clEnqueueWriteBufferRect) X(clEnqueueReadBufferRect) X(clEnqueueCopyBufferRect) \
    X(clEnqueueCopyBufferToImage) X(clEnqueueCopyImageToBuffer) \
    X(clCreateSampler) X(clReleaseSampler) \
    X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject) \
    X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList) \
    X(clGetEventInfo) X(clGetEventProfilingInfo) X(clReleaseEvent)
/* clang-format on */

struct opencl_api {
    OPENCL_FUNCTIONS(DYNLIB_MEMBER)
};

typedef LIST(cl_device_id) opencl_device_list;

/* Loads the library and lists the devices of all platforms. Fails with `skipped`. */
bool opencl_api_init(struct opencl_api *api, struct arena *arena, opencl_device_list *devices,
                     struct failure *failure);
/* `action` completes "while ...". What the device cannot do is `invalid`; all else is a crash. */
bool opencl_check(cl_int result, const char *action, struct failure *failure);

/* A device's property; 0 or "" if it has none. */
size_t opencl_number(const struct opencl_api *api, cl_device_id device, cl_device_info property);
NEVER_NULL const char *opencl_text(const struct opencl_api *api, struct arena *arena,
                                   cl_device_id device, cl_device_info property);

struct opencl_context {
    struct opencl_api api;
    cl_device_id device;
    cl_context handle;
};

/* Sets one of `contexts` for each of the devices. They share one handle. */
bool opencl_contexts_init(struct opencl_context *contexts, const struct device_info *const *infos,
                          size_t count, struct failure *failure);
