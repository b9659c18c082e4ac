/* Opening a device, and loading code. */
#include <stdlib.h>

#include "backend/api/perf_events.h"
#include "backend/opencl/opencl.h"

/* The context and all that is in it end with the process. */
static void close_device(struct device *base) {
    struct opencl_device *device = (struct opencl_device *)base;
    free(device->events.items);
    device_free(base);
}

cl_command_queue opencl_queue(struct opencl_device *device, unsigned stream,
                              struct failure *failure) {
    const struct opencl_context *context = &device->context;
    cl_int result = CL_SUCCESS;
    if (!device->queues[stream])
        device->queues[stream] = context->api.clCreateCommandQueue(
            context->handle, context->device, CL_QUEUE_PROFILING_ENABLE, &result);
    return opencl_check(result, "making a queue", failure) ? device->queues[stream] : NULL;
}

static bool open_group(const struct device_info *const *infos, size_t count,
                       struct device **devices, struct failure *failure) {
    struct opencl_context contexts[MAX_DEVICES];
    bool ok = opencl_contexts_init(contexts, infos, count, failure);
    for (size_t i = 0; ok && i < count; i++) {
        struct opencl_device *device = memory_new(1, sizeof *device);
        *device = (struct opencl_device){.base.info = infos[i], .context = contexts[i]};
        if ((ok = opencl_queue(device, 0, failure) != NULL))
            devices[i] = &device->base;
        else
            device_free(&device->base);
    }
    return ok;
}

static struct device *open_device(const struct device_info *info, struct failure *failure) {
    struct device *device = NULL;
    open_group(&info, 1, &device, failure);
    return device;
}

cl_program opencl_program(const struct opencl_context *context, const struct binary *binary,
                          struct failure *failure) {
    const unsigned char *code = (const unsigned char *)binary->code.bytes;
    cl_int result;
    cl_program handle = context->api.clCreateProgramWithBinary(
        context->handle, 1, &context->device, &binary->code.length, &code, NULL, &result);
    if (result == CL_SUCCESS)
        result = context->api.clBuildProgram(handle, 1, &context->device, binary->load_flags, NULL,
                                             NULL);
    return opencl_check(result, "loading the kernel", failure) ? handle : NULL;
}

static struct module *load(struct device *base, const struct binary *binary, const char *path,
                           struct failure *failure) {
    struct opencl_device *device = (struct opencl_device *)base;
    struct opencl_module *module = arena_new(&base->arena, 1, sizeof *module);
    if (binary_is_host_code(binary))
        return host_library_init(&module->library, path, failure) ? (struct module *)module : NULL;
    module->handle = opencl_program(&device->context, binary, failure);
    return module->handle ? (struct module *)module : NULL;
}

/* A program can have variables from OpenCL 2.0 on. */
static bool unload(struct device *base, struct module *loaded) {
    struct opencl_device *device = (struct opencl_device *)base;
    struct opencl_module *module = (struct opencl_module *)loaded;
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
    .open = open_device,
    .open_group = open_group,
    .close = close_device,
    .load = load,
    .unload = unload,
    .alloc = opencl_alloc,
    .free = opencl_free,
    .write = opencl_write,
    .read = opencl_read,
    .copy = opencl_copy,
    .fill = opencl_fill,
    .copy_image = opencl_copy_image,
    .prepare = opencl_prepare,
    .rebind = opencl_rebind,
    .discard = opencl_discard,
    .start_timing = opencl_start_timing,
    .enqueue = opencl_enqueue,
    .wait = opencl_wait,
    .wait_for_stream = opencl_wait_for_stream,
    .order = opencl_order,
    .begin_span = opencl_begin_span,
    .end_span = opencl_end_span,
    .collect = opencl_collect,
    .count = perf_count,
};
