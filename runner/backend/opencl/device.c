/* Opening a device, and loading code. */
#include <stdlib.h>

#include "backend/opencl/opencl.h"

/* The context and all that is in it end with the process. */
static void close_device(struct device *device) {
    free(device->events.items);
    free(device->times_us.items);
    arena_release(&device->arena);
    free(device);
}

cl_command_queue opencl_queue(struct device *device, unsigned stream, struct failure *failure) {
    const struct opencl_context *context = &device->context;
    cl_int result = CL_SUCCESS;
    if (!device->queues[stream])
        device->queues[stream] = context->api.clCreateCommandQueue(
            context->handle, context->device, CL_QUEUE_PROFILING_ENABLE, &result);
    return opencl_check(result, "making a queue", failure) ? device->queues[stream] : NULL;
}

static struct device *open_device(const struct device_info *info, struct failure *failure) {
    struct device *device = memory_new(1, sizeof *device);
    device->info = info;
    if (opencl_context_init(&device->context, info->index, failure) &&
        opencl_queue(device, 0, failure))
        return device;
    close_device(device);
    return NULL;
}

cl_program opencl_program(const struct opencl_context *context, const struct binary *binary,
                          struct failure *failure) {
    const unsigned char *code = (const unsigned char *)binary->code.bytes;
    cl_int result;
    cl_program handle = context->api.clCreateProgramWithBinary(
        context->handle, 1, &context->device, &binary->code.length, &code, NULL, &result);
    if (result == CL_SUCCESS)
        result = context->api.clBuildProgram(handle, 1, &context->device, "", NULL, NULL);
    return opencl_check(result, "loading the kernel", failure) ? handle : NULL;
}

static struct module *load(struct device *device, const struct binary *binary, const char *path,
                           struct failure *failure) {
    struct module *module = arena_new(&device->arena, 1, sizeof *module);
    if (binary_is_host_code(binary))
        return host_library_init(&module->library, path, failure) ? module : NULL;
    module->handle = opencl_program(&device->context, binary, failure);
    return module->handle ? module : NULL;
}

/* A program can have variables from OpenCL 2.0 on. */
static bool unload(struct device *device, struct module *module) {
    enum { PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE = 0x1185 };
    const struct opencl_context *context = &device->context;
    size_t size = 0;
    if (module->handle)
        context->api.clGetProgramBuildInfo(module->handle, context->device,
                                           PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, sizeof size,
                                           &size, NULL);
    return size && context->api.clReleaseProgram(module->handle) == CL_SUCCESS;
}

const struct driver opencl_driver = {
    .probe = opencl_probe,
    .compiler_new = opencl_compiler_new,
    .compiler_free = opencl_compiler_free,
    .identify = opencl_identify,
    .compile = opencl_compile,
    .prebuild = opencl_prebuild,
    .open = open_device,
    .close = close_device,
    .load = load,
    .unload = unload,
    .alloc = opencl_alloc,
    .free = opencl_free,
    .write = opencl_write,
    .read = opencl_read,
    .copy = opencl_copy,
    .fill = opencl_fill,
    .prepare = opencl_prepare,
    .discard = opencl_discard,
    .start_timing = opencl_start_timing,
    .enqueue = opencl_enqueue,
    .wait = opencl_wait,
    .order = opencl_order,
    .begin_span = opencl_begin_span,
    .end_span = opencl_end_span,
    .collect = opencl_collect,
};
