// An OpenCL layer that makes the driver below it stand in for another.
//
//   FAKE_STAMPS      how its profiling stamps are false
//   FAKE_GPU         amd or nvidia: the device describes itself as that vendor's GPUs do
//   FAKE_BOARD       the product name of AMD's device
//   FAKE_BUILD_LOG   the messages with which a program fails if it has the flag -DREFUSED
//   FAKE_OPENCL_LOG  a file that gets the options with which each binary is loaded
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdio.h>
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
    else if (is_mode("coarse")) // with one stamp in 32 slightly off the grid
        *stamp = *stamp / 1024 * 1024 + (is_end && *stamp % 1024 < 32 ? 32 : 0);
    return result;
}

static cl_int give(const void *bytes, size_t count, size_t size, void *value, size_t *size_given) {
    if (value)
        memcpy(value, bytes, count < size ? count : size);
    if (size_given)
        *size_given = count;
    return CL_SUCCESS;
}

#define GIVE_NUMBER(type, number) give(&(type){number}, sizeof(type), size, value, size_given)
#define GIVE_TEXT(text) give(text, strlen(text) + 1, size, value, size_given)

static cl_int describe(cl_device_id device, cl_device_info which, size_t size, void *value,
                       size_t *size_given) {
    enum { BOARD_NAME_AMD = 0x4038, WAVEFRONT_WIDTH_AMD = 0x4043, UUID = 0x106A };
    const char *vendor = getenv("FAKE_GPU"), *board = getenv("FAKE_BOARD");
    int is_amd = vendor && strcmp(vendor, "amd") == 0;
    if (vendor && which == CL_DEVICE_TYPE)
        return GIVE_NUMBER(cl_device_type, CL_DEVICE_TYPE_GPU);
    if (vendor && which == CL_DEVICE_VENDOR_ID)
        return GIVE_NUMBER(cl_uint, is_amd ? 0x1002 : 0x10DE);
    if (vendor && which == CL_DEVICE_GLOBAL_MEM_CACHE_SIZE)
        return GIVE_NUMBER(cl_ulong, 16 << 10);
    if (vendor && !is_amd && which == UUID)
        return give(memset((char[16]){0}, 0x11, 16), 16, size, value, size_given);
    if (is_amd && which == CL_DEVICE_NAME)
        return GIVE_TEXT("gfx90a:sramecc+:xnack-");
    if (is_amd && board && which == BOARD_NAME_AMD)
        return GIVE_TEXT(board);
    if (is_amd && which == WAVEFRONT_WIDTH_AMD)
        return GIVE_NUMBER(cl_uint, 32);
    if (is_mode("coarse") && which == CL_DEVICE_PROFILING_TIMER_RESOLUTION)
        return GIVE_NUMBER(size_t, 1000);
    return below->clGetDeviceInfo(device, which, size, value, size_given);
}

static cl_program from_binary, refused;

static cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *result) {
    return from_binary = below->clCreateProgramWithBinary(context, count, devices, sizes, binaries,
                                                          statuses, result);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                    void *data) {
    const char *path = getenv("FAKE_OPENCL_LOG");
    FILE *log = path && program == from_binary ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s\n", options);
        fclose(log);
    }
    refused = getenv("FAKE_BUILD_LOG") && options && strstr(options, "-DREFUSED") ? program : NULL;
    return refused ? CL_BUILD_PROGRAM_FAILURE
                   : below->clBuildProgram(program, count, devices, options, notify, data);
}

static cl_int describe_build(cl_program program, cl_device_id device, cl_program_build_info which,
                             size_t size, void *value, size_t *size_given) {
    const char *log = getenv("FAKE_BUILD_LOG");
    return log && program == refused && which == CL_PROGRAM_BUILD_LOG
               ? GIVE_TEXT(log)
               : below->clGetProgramBuildInfo(program, device, which, size, value, size_given);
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
    own.clGetDeviceInfo = describe;
    own.clCreateProgramWithBinary = create_with_binary;
    own.clBuildProgram = build;
    own.clGetProgramBuildInfo = describe_build;
    *num_entries_ret = num_entries < known ? num_entries : known;
    *layer_dispatch_ret = &own;
    return CL_SUCCESS;
}
