#include "backend/opencl/api.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "host/cpu.h"

/* Oclgrind preloads a library in the loader's place, which a search by name would pass over. */
static const char *loader_file(struct arena *arena) {
    const char *preloaded = getenv("LD_PRELOAD");
    string_list files = string_split(arena, preloaded ? preloaded : "", ": ");
    EACH(file, files)
        if (strstr(*file, "liboclgrind"))
            return *file;
    return "libOpenCL.so.1";
}

bool opencl_api_init(struct opencl_api *api, struct arena *arena, opencl_device_list *devices,
                     struct failure *failure) {
    const char *const files[] = {loader_file(arena)};
    static const char *const names[] = {OPENCL_FUNCTIONS(DYNLIB_NAME)};
    static const char DRIVERS_VARIABLE[] = "OCL_ICD_FILENAMES";
    enum { LIMIT = 64 };
    /* PoCL would start a thread for each core of the machine, allowed or not. */
    const char *cores = arena_format(arena, "%zu", host_core_count());
    setenv("POCL_MAX_PTHREAD_COUNT", cores, 0);
    setenv("POCL_CPU_MAX_CU_COUNT", cores, 0);
    if (!dynlib_load(STRINGS(files), STRINGS(names), api, failure))
        return failure_set(failure, STATUS_SKIPPED, "no OpenCL loader: %s", failure->reason);
    cl_platform_id platforms[LIMIT];
    cl_uint platform_count = 0;
    /* Khronos' loader cuts this variable at its first colon, and a child would lack the rest. */
    const char *drivers = getenv(DRIVERS_VARIABLE);
    drivers = drivers ? arena_string(arena, drivers) : NULL;
    bool ran_short =
        api->clGetPlatformIDs(LIMIT, platforms, &platform_count) == CL_OUT_OF_HOST_MEMORY;
    if (drivers)
        setenv(DRIVERS_VARIABLE, drivers, 1);
    for (cl_uint i = 0; i < platform_count && i < LIMIT; i++) {
        cl_device_id found[LIMIT];
        cl_uint count = 0;
        cl_int result = api->clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, LIMIT, found, &count);
        ran_short |= result == CL_OUT_OF_HOST_MEMORY || result == CL_OUT_OF_RESOURCES;
        for (cl_uint j = 0; j < count && j < LIMIT; j++)
            LIST_ADD(arena, *devices, found[j]);
    }
    if (ran_short && !devices->count)
        return failure_set(failure, STATUS_PENDING, "the driver ran out of memory or resources");
    return devices->count ||
           failure_set(failure, STATUS_SKIPPED,
                       "no OpenCL device; the package pocl-opencl-icd gives one on any CPU");
}

#define RESULT(name, status)                                                                       \
    { #name, name, STATUS_##status }

static const struct {
    const char *name;
    cl_int result;
    enum status status;
} results[] = {
    RESULT(CL_MEM_OBJECT_ALLOCATION_FAILURE, INVALID),
    RESULT(CL_OUT_OF_HOST_MEMORY, INVALID),
    RESULT(CL_INVALID_BUFFER_SIZE, INVALID),
    RESULT(CL_INVALID_IMAGE_SIZE, INVALID),
    RESULT(CL_INVALID_WORK_GROUP_SIZE, INVALID),
    RESULT(CL_INVALID_WORK_ITEM_SIZE, INVALID),
    RESULT(CL_INVALID_GLOBAL_WORK_SIZE, INVALID),
    RESULT(CL_MISALIGNED_SUB_BUFFER_OFFSET, SKIPPED),
    RESULT(CL_IMAGE_FORMAT_NOT_SUPPORTED, SKIPPED),
    RESULT(CL_DEVICE_NOT_AVAILABLE, SKIPPED),
    RESULT(CL_COMPILER_NOT_AVAILABLE, SKIPPED),
    RESULT(CL_INVALID_ARG_SIZE, COMPILE_ERROR),
    RESULT(CL_INVALID_ARG_VALUE, COMPILE_ERROR),
    RESULT(CL_INVALID_KERNEL_ARGS, COMPILE_ERROR),
    RESULT(CL_INVALID_BUILD_OPTIONS, COMPILE_ERROR),
    RESULT(CL_BUILD_PROGRAM_FAILURE, COMPILE_ERROR),
    RESULT(CL_OUT_OF_RESOURCES, CRASHED),
    RESULT(CL_INVALID_COMMAND_QUEUE, CRASHED),
    RESULT(CL_INVALID_VALUE, CRASHED),
    RESULT(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, CRASHED),
    {"an illegal address", -9999, STATUS_CRASHED}, /* NVIDIA's own */
};

bool opencl_check(cl_int result, const char *action, struct failure *failure) {
    if (result == CL_SUCCESS)
        return true;
    for (size_t i = 0; i < COUNT_OF(results); i++)
        if (results[i].result == result)
            return failure_set(failure, results[i].status, "%s while %s", results[i].name, action);
    return failure_set(failure, STATUS_CRASHED, "OpenCL error %d while %s", result, action);
}

size_t opencl_number(const struct opencl_api *api, cl_device_id device, cl_device_info property) {
    size_t number = 0; /* a narrower property fills its low bytes */
    api->clGetDeviceInfo(device, property, sizeof number, &number, NULL);
    return number;
}

const char *opencl_text(const struct opencl_api *api, struct arena *arena, cl_device_id device,
                        cl_device_info property) {
    size_t size = 0;
    api->clGetDeviceInfo(device, property, 0, NULL, &size);
    char *text = arena_new(arena, size + 1, 1);
    api->clGetDeviceInfo(device, property, size, text, NULL);
    return text;
}

bool opencl_contexts_init(struct opencl_context *contexts, const struct device_info *const *infos,
                          size_t count, struct failure *failure) {
    struct arena arena = {0};
    opencl_device_list all = {0}, chosen = {0};
    bool ok = opencl_api_init(&contexts->api, &arena, &all, failure);
    for (size_t i = 0; ok && i < count; i++) {
        ok = infos[i]->index < all.count ||
             opencl_check(CL_DEVICE_NOT_AVAILABLE, "opening the device", failure);
        contexts[i] = (struct opencl_context){contexts->api, ok ? all.items[infos[i]->index] : NULL,
                                              .handle = NULL};
        if (!LIST_ANY(known, chosen, *known == contexts[i].device))
            LIST_ADD(&arena, chosen, contexts[i].device);
    }
    cl_int result = CL_SUCCESS;
    cl_context handle = ok ? contexts->api.clCreateContext(NULL, (cl_uint)chosen.count,
                                                           chosen.items, NULL, NULL, &result)
                           : NULL;
    for (size_t i = 0; i < count; i++)
        contexts[i].handle = handle;
    arena_release(&arena);
    return ok && opencl_check(result, "opening the device", failure);
}
