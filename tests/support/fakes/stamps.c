// An OpenCL layer that falsifies the profiling stamps of the driver below it, as $FAKE_STAMPS says.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_icd_dispatch own;
static const cl_icd_dispatch *below;

static int is_mode(const char *name) {
    const char *mode = getenv("FAKE_STAMPS");
    return mode && strcmp(mode, name) == 0;
}

static cl_int get_stamp(cl_event event, cl_profiling_info which, size_t size, void *value,
                        size_t *size_given) {
    if (is_mode("absent"))
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    cl_ulong *stamp = value, is_end = which == CL_PROFILING_COMMAND_END;
    cl_int result = below->clGetEventProfilingInfo(
        event, is_mode("instant") ? CL_PROFILING_COMMAND_START : which, size, value, size_given);
    if (is_mode("constant")) // as Mesa 22.3's rusticl does
        *stamp = 2 + is_end;
    else if (is_mode("microseconds"))
        *stamp /= 1000;
    else if (is_mode("backwards"))
        *stamp = ~*stamp;
    else if (is_mode("offset"))
        *stamp += 1ULL << 63;
    return result;
}

// As on a busy machine, the host learns late that the device is done.
static cl_int finish(cl_command_queue queue) {
    cl_int result = below->clFinish(queue);
    if (is_mode("late"))
        usleep(5000);
    return result;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
    if (param_name != CL_LAYER_API_VERSION || param_value_size < sizeof(cl_layer_api_version))
        return CL_INVALID_VALUE;
    *(cl_layer_api_version *)param_value = CL_LAYER_API_VERSION_100;
    if (param_value_size_ret)
        *param_value_size_ret = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
    const cl_uint known = sizeof own / sizeof(void *);
    below = target_dispatch;
    own.clGetEventProfilingInfo = get_stamp;
    own.clFinish = finish;
    *num_entries_ret = num_entries < known ? num_entries : known;
    *layer_dispatch_ret = &own;
    return CL_SUCCESS;
}
