/* Opening a device, loading code, and launching and timing it. */
#include <stdlib.h>
#include <unistd.h>

#include "backend/opencl/opencl.h"
#include "base/clock.h"

/* The context and all that is in it end with the process. */
static void close_device(struct device *device) {
    free(device->times_us.items);
    arena_release(&device->arena);
    free(device);
}

static struct device *open_device(const struct device_info *info, struct failure *failure) {
    struct device *device = memory_new(1, sizeof *device);
    struct opencl_context *context = &device->context;
    device->info = info;
    if (opencl_context_init(context, info->index, failure)) {
        cl_int result;
        device->queue = context->api.clCreateCommandQueue(context->handle, context->device,
                                                          CL_QUEUE_PROFILING_ENABLE, &result);
        if (opencl_check(result, "opening the device", failure))
            return device;
    }
    close_device(device);
    return NULL;
}

static struct module *load(struct device *device, const struct binary *binary, const char *path,
                           struct failure *failure) {
    (void)path;
    const struct opencl_context *context = &device->context;
    const unsigned char *code = (const unsigned char *)binary->code.bytes;
    struct module *module = arena_new(&device->arena, 1, sizeof *module);
    cl_int result;
    module->handle = context->api.clCreateProgramWithBinary(
        context->handle, 1, &context->device, &binary->code.length, &code, NULL, &result);
    bool ok = opencl_check(result, "loading the kernel", failure) &&
              OPENCL_TRY("loading the kernel",
                         clBuildProgram(module->handle, 1, &context->device, "", NULL, NULL));
    return ok ? module : NULL;
}

static bool start_timing(struct device *device, enum timer timer, struct stopwatch *stopwatch,
                         struct failure *failure) {
    (void)failure;
    size_t tick_ns = opencl_number(&device->context.api, device->context.device,
                                   CL_DEVICE_PROFILING_TIMER_RESOLUTION);
    device->timer = timer == TIMER_HOST ? TIMER_HOST : TIMER_EVENTS;
    device->times_us.count = 0;
    *stopwatch = (struct stopwatch){
        device->timer, .tick_us = timer == TIMER_HOST || !tick_ns ? 1e-3 : (double)tick_ns / 1e3};
    return true;
}

static cl_int state_of(struct device *device, cl_event event) {
    cl_int state = CL_COMPLETE;
    cl_int result = device->context.api.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                                       sizeof state, &state, NULL);
    return result == CL_SUCCESS ? state : result;
}

static cl_ulong common_divisor(cl_ulong a, cl_ulong b) {
    return b ? common_divisor(b, a % b) : a;
}

static bool read_event(struct device *device, cl_event event, double *time_us,
                       struct failure *failure) {
    const char *action = "timing the kernel";
    cl_ulong start, end;
    if (!OPENCL_TRY(action, clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start,
                                                    &start, NULL)) ||
        !OPENCL_TRY(action, clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end,
                                                    &end, NULL)))
        return false;
    device->tick_ns = common_divisor(end - start, device->tick_ns);
    *time_us = (double)(end - start) / 1e3;
    return end >= start || failure_set(failure, STATUS_CRASHED, "the device's timer ran backwards");
}

static bool wait_for(struct device *device, struct failure *failure) {
    const char *action = "running the kernel";
    cl_event event = device->last_launch;
    device->last_launch = NULL;
    bool ok = OPENCL_TRY(action, clFinish(device->queue));
    double time_us = clock_ms_since(device->started_ns) * 1e3;
    if (!(ok && (!event || opencl_check(state_of(device, event), action, failure))))
        ok = failure_set(failure, STATUS_CRASHED, "a device fault: %s", failure->reason);
    if (ok && event && device->is_timing) {
        ok = device->timer == TIMER_HOST || read_event(device, event, &time_us, failure);
        LIST_ADD(NULL, device->times_us, time_us);
    }
    if (event)
        device->context.api.clReleaseEvent(event);
    return ok;
}

static bool enqueue(struct device *device, struct kernel *kernel, unsigned timed_calls,
                    struct failure *failure) {
    const struct opencl_api *api = &device->context.api;
    if (timed_calls && device->timer == TIMER_HOST && !wait_for(device, failure))
        return false;
    if (device->last_launch)
        api->clReleaseEvent(device->last_launch);
    device->last_launch = NULL;
    device->is_timing = timed_calls > 0;
    device->started_ns = clock_ns();
    cl_int result = api->clEnqueueNDRangeKernel(
        device->queue, kernel->handle, kernel->dimensions, NULL, kernel->global,
        kernel->local[0] ? kernel->local : NULL, 0, NULL, &device->last_launch);
    bool is_first = !kernel->has_run;
    kernel->has_run = true;
    if (is_first && (result == CL_OUT_OF_RESOURCES || result == CL_INVALID_VALUE))
        return failure_set(failure, STATUS_INVALID,
                           "the launch is beyond the kernel's or the device's limits (%s)",
                           result == CL_OUT_OF_RESOURCES ? "CL_OUT_OF_RESOURCES"
                                                         : "CL_INVALID_VALUE");
    if (!opencl_check(result, "launching the kernel", failure))
        return false;
    /* Returning only once it runs keeps the build out of the kernel's deadline. */
    if (is_first && device->info->builds_at_launch && api->clFlush(device->queue) == CL_SUCCESS)
        while (state_of(device, device->last_launch) > CL_RUNNING)
            usleep(50);
    return true;
}

static bool collect(struct device *device, double *times_us, size_t count,
                    struct stopwatch *stopwatch, struct failure *failure) {
    /* NVIDIA says that its timer steps by 1 us, and it steps by 32 ns. */
    double seen_us = (double)device->tick_ns / 1e3;
    if (device->timer == TIMER_EVENTS && seen_us > 0 && seen_us < stopwatch->tick_us)
        stopwatch->tick_us = seen_us;
    return times_take(&device->times_us, times_us, count, failure);
}

const struct driver opencl_driver = {
    .probe = opencl_probe,
    .compiler_new = opencl_compiler_new,
    .compiler_free = opencl_compiler_free,
    .identify = opencl_identify,
    .compile = opencl_compile,
    .open = open_device,
    .close = close_device,
    .load = load,
    .alloc = opencl_alloc,
    .free = opencl_free,
    .write = opencl_write,
    .read = opencl_read,
    .copy = opencl_copy,
    .fill = opencl_fill,
    .prepare = opencl_prepare,
    .discard = opencl_discard,
    .start_timing = start_timing,
    .enqueue = enqueue,
    .wait = wait_for,
    .collect = collect,
};
