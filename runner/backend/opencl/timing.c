/* Starting operations, waiting for them, and timing them by their events or by the host's clock. */
#include <unistd.h>

#include "backend/opencl/opencl.h"
#include "base/clock.h"

struct stamp_test {
    struct opencl_device *device;
    cl_mem buffer; /* made for the first fill */
};

static bool run_fill(void *argument, struct stamped_fill *fill, struct failure *failure) {
    static const cl_uint pattern = 1;
    const char *action = "testing the device's timer";
    struct stamp_test *test = argument;
    struct opencl_device *device = test->device;
    const struct opencl_api *api = &device->context.api;
    cl_int result = CL_SUCCESS;
    cl_event event;
    if (!test->buffer)
        test->buffer = api->clCreateBuffer(device->context.handle, CL_MEM_READ_WRITE,
                                           STAMPED_FILL_BYTES, NULL, &result);
    if (!opencl_check(result, action, failure) ||
        !OPENCL_TRY(action,
                    clEnqueueFillBuffer(device->queues[0], test->buffer, &pattern, sizeof pattern,
                                        0, STAMPED_FILL_BYTES, 0, NULL, &event)))
        return false;
    bool ok = OPENCL_TRY(action, clFinish(device->queues[0]));
    api->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof(cl_ulong),
                                 &fill->start_ns, NULL);
    api->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(cl_ulong), &fill->end_ns,
                                 NULL);
    api->clReleaseEvent(event);
    return ok;
}

bool opencl_start_timing(struct device *base, enum timer timer, struct timer_info *timer_info,
                         struct failure *failure) {
    struct opencl_device *device = (struct opencl_device *)base;
    struct stamp_test test = {.device = device};
    size_t tick_ns = opencl_number(&device->context.api, device->context.device,
                                   CL_DEVICE_PROFILING_TIMER_RESOLUTION);
    bool ok = stamps_choose_timer(&device->stamps, run_fill, &test, (double)tick_ns, timer,
                                  timer_info, failure);
    if (test.buffer)
        device->context.api.clReleaseMemObject(test.buffer);
    if (!ok)
        return false;
    device->timer = timer_info->timer == TIMER_HOST ? TIMER_HOST : TIMER_EVENTS;
    base->times_us.count = 0;
    device->is_timing = device->is_in_span = false;
    return true;
}

static cl_int state_of(struct opencl_device *device, cl_event event) {
    cl_int state = CL_COMPLETE;
    cl_int result = device->context.api.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                                       sizeof state, &state, NULL);
    return result == CL_SUCCESS ? state : result;
}

static cl_ulong common_divisor(cl_ulong a, cl_ulong b) {
    return b ? common_divisor(b, a % b) : a;
}

static void forget_events(struct opencl_device *device) {
    while (device->events.count)
        device->context.api.clReleaseEvent(device->events.items[--device->events.count]);
}

/* From the earliest start to the latest end. */
static bool read_events(struct opencl_device *device, double *time_us, struct failure *failure) {
    const char *action = "timing the kernel";
    cl_ulong first = CL_ULONG_MAX, last = 0, start, end;
    EACH(event, device->events) {
        if (!OPENCL_TRY(action, clGetEventProfilingInfo(*event, CL_PROFILING_COMMAND_START,
                                                        sizeof start, &start, NULL)) ||
            !OPENCL_TRY(action, clGetEventProfilingInfo(*event, CL_PROFILING_COMMAND_END,
                                                        sizeof end, &end, NULL)))
            return false;
        first = start < first ? start : first;
        last = end > last ? end : last;
    }
    device->tick_ns = common_divisor(last - first, device->tick_ns);
    *time_us = (double)(last - first) / 1e3;
    return last >= first ||
           failure_set(failure, STATUS_CRASHED, "the device's timer ran backwards");
}

bool opencl_wait(struct device *base, struct failure *failure) {
    struct opencl_device *device = (struct opencl_device *)base;
    const char *action = "running the kernel";
    bool ok = true;
    for (unsigned stream = 0; ok && stream < STREAM_COUNT; stream++)
        ok = !device->queues[stream] || OPENCL_TRY(action, clFinish(device->queues[stream]));
    ok = ok && opencl_check(opencl_finish_other_queues(&device->context.api), action, failure);
    /* In Mesa 22.3's rusticl, clFinish can return before the work is done. */
    EACH(event, device->events)
        if (ok && state_of(device, *event) > CL_COMPLETE)
            ok = OPENCL_TRY(action, clWaitForEvents(1, event));
    double time_us = clock_ms_since(device->started_ns) * 1e3;
    for (size_t i = 0; ok && !device->is_in_span && i < device->events.count; i++)
        ok = opencl_check(state_of(device, device->events.items[i]), action, failure);
    if (!ok)
        return failure_set(failure, STATUS_CRASHED, "a device fault: %s", failure->reason);
    if (device->is_timing) {
        ok = device->timer == TIMER_HOST || read_events(device, &time_us, failure);
        LIST_ADD(NULL, base->times_us, time_us);
    }
    device->is_timing = false;
    if (!device->is_in_span)
        forget_events(device);
    return ok;
}

static bool launch(struct opencl_device *device, struct opencl_op *op, cl_event *event,
                   struct failure *failure) {
    const struct opencl_api *api = &device->context.api;
    cl_int result =
        api->clEnqueueNDRangeKernel(op->queue, op->handle, op->dimensions, NULL, op->global,
                                    op->local[0] ? op->local : NULL, 0, NULL, event);
    bool is_first = !op->has_run;
    op->has_run = true;
    if (result == CL_INVALID_WORK_GROUP_SIZE)
        return failure_set(
            failure, STATUS_INVALID,
            "a block of %zu threads is over this kernel's limit, or not the size that it requires",
            op->local[0] * op->local[1] * op->local[2]);
    if (is_first && (result == CL_OUT_OF_RESOURCES || result == CL_INVALID_VALUE))
        return failure_set(failure, STATUS_INVALID,
                           "the launch is beyond the kernel's or the device's limits (%s)",
                           result == CL_OUT_OF_RESOURCES ? "CL_OUT_OF_RESOURCES"
                                                         : "CL_INVALID_VALUE");
    if (!opencl_check(result, "launching the kernel", failure))
        return false;
    /* Returning only once it runs keeps the build out of the kernel's deadline. */
    if (is_first && device->base.info->builds_at_launch && api->clFlush(op->queue) == CL_SUCCESS)
        while (state_of(device, *event) > CL_RUNNING)
            usleep(50);
    return true;
}

bool opencl_enqueue(struct device *base, struct prepared_op *prepared, unsigned timed_calls,
                    struct failure *failure) {
    struct opencl_device *device = (struct opencl_device *)base;
    struct opencl_op *op = (struct opencl_op *)prepared;
    if (timed_calls) {
        if (device->timer == TIMER_HOST && !opencl_wait(base, failure))
            return false;
        forget_events(device);
        device->is_timing = true;
        device->started_ns = clock_ns();
    }
    cl_event event = NULL;
    bool ok = op->kind == OPERATION_CALL   ? opencl_make_call(device, op, failure)
              : op->kind == OPERATION_COPY ? opencl_start_copy(device, op, &event, failure)
                                           : launch(device, op, &event, failure);
    if (event)
        LIST_ADD(NULL, device->events, event);
    /* A queue may hold its commands back until it is waited for, and then nothing would overlap. */
    return ok &&
           (op->queue == device->queues[0] || OPENCL_TRY("starting a stream", clFlush(op->queue)));
}

bool opencl_wait_for_stream(struct device *base, unsigned stream, struct failure *failure) {
    struct opencl_device *device = (struct opencl_device *)base;
    return OPENCL_TRY("running the kernel", clFinish(device->queues[stream]));
}

bool opencl_order(struct device *base, unsigned stream, unsigned earlier, struct failure *failure) {
    struct opencl_device *device = (struct opencl_device *)base;
    const char *action = "ordering streams";
    cl_event marker;
    if (!OPENCL_TRY(action, clEnqueueMarkerWithWaitList(device->queues[earlier], 0, NULL, &marker)))
        return false;
    bool ok =
        OPENCL_TRY(action, clFlush(device->queues[earlier])) &&
        OPENCL_TRY(action, clEnqueueBarrierWithWaitList(device->queues[stream], 1, &marker, NULL));
    device->context.api.clReleaseEvent(marker);
    return ok;
}

bool opencl_begin_span(struct device *base, bool is_timed, struct failure *failure) {
    struct opencl_device *device = (struct opencl_device *)base;
    (void)is_timed;
    device->is_in_span = opencl_wait(base, failure);
    device->started_ns = clock_ns();
    return device->is_in_span;
}

bool opencl_end_span(struct device *base, bool is_timed, struct failure *failure) {
    struct opencl_device *device = (struct opencl_device *)base;
    device->is_in_span = false;
    device->is_timing = is_timed;
    return opencl_wait(base, failure);
}

bool opencl_collect(struct device *base, double *times_us, size_t count,
                    struct timer_info *timer_info, struct failure *failure) {
    struct opencl_device *device = (struct opencl_device *)base;
    /* NVIDIA says that its timer steps by 1 us, and it steps by 32 ns. */
    double seen_us = (double)device->tick_ns / 1e3;
    if (device->timer == TIMER_EVENTS && seen_us > 0 && seen_us < timer_info->tick_us)
        timer_info->tick_us = seen_us;
    device_find_tick(base, timer_info);
    return device_take_times(base, times_us, count, failure);
}
