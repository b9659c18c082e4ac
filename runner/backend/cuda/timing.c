/* Launches and spans, and the four ways to time them. */
#include <math.h>
#include <sched.h>

#include "backend/cuda/cuda.h"
#include "backend/cuda/cupti.h"
#include "base/clock.h"

static const double FINEST_TICK_US = 0.032; /* some GPUs prove to be coarser */
static const double IDLE_WAIT_US = 10;      /* waiting for an idle device takes well under this */
static const double MAX_QUEUING_MS = 5;
static const char *const TIMING = "timing the kernel";

static bool make_gate(struct cuda_device *device, struct failure *failure) {
    void *gate;
    if (!CUDA_TRY(TIMING, cuEventCreate(&device->start, CU_EVENT_DEFAULT)) ||
        !CUDA_TRY(TIMING, cuEventCreate(&device->stop, CU_EVENT_DEFAULT)) ||
        !CUDA_TRY(TIMING, cuMemHostAlloc(&gate, sizeof *device->gate, CU_MEMHOSTALLOC_DEVICEMAP)) ||
        !CUDA_TRY(TIMING, cuMemHostGetDevicePointer(&device->gate_address, gate, 0)))
        return false;
    device->gate = gate;
    *device->gate = device->ticket;
    return true;
}

static bool uses_gate(const struct cuda_device *device) {
    return device->timer == TIMER_EVENTS || device->timer == TIMER_KERNELS;
}

bool cuda_start_timing(struct device *base, enum timer timer, struct timer_info *timer_info,
                       struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    enum tracing wanted = timer == TIMER_AUTO      ? TRACING_KERNELS
                          : timer == TIMER_KERNELS ? TRACING_ALL
                                                   : TRACING_OFF;
    if (wanted && !device->cupti_was_tried) {
        device->cupti = cupti_new();
        device->cupti_was_tried = true;
    }
    /* Tracing adds to what the other timers read, so it is on only for its own. */
    bool is_tracing = device->cupti && cupti_trace(device->cupti, wanted);
    if (timer == TIMER_KERNELS && !is_tracing)
        return failure_set(
            failure, STATUS_SKIPPED,
            "'timer: kernels' needs CUPTI, which is not installed, or is in use by a profiler");
    device->timer = timer != TIMER_AUTO ? timer : is_tracing ? TIMER_CUPTI : TIMER_EVENTS;
    base->times_us.count = 0;
    device->is_timing = device->is_in_span = false;
    *timer_info = (struct timer_info){
        device->timer, .tick_us = device->timer == TIMER_HOST ? 1e-3 : FINEST_TICK_US};
    return !uses_gate(device) || device->gate || make_gate(device, failure);
}

static bool launch_with_options(struct cuda_device *device, struct cuda_op *op,
                                struct failure *failure) {
    CUlaunchAttribute options[] = {
        {CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = op->is_cooperative},
        {CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
         .value.clusterDim = {op->cluster[0], op->cluster[1], op->cluster[2]}}};
    CUlaunchConfig launch = {op->grid[0],  op->grid[1],           op->grid[2],      op->block[0],
                             op->block[1], op->block[2],          op->shared_bytes, op->stream,
                             options,      op->cluster[0] ? 2 : 1};
    return CUDA_TRY("launching the kernel",
                    v12.cuLaunchKernelEx(&launch, op->function, op->arguments.values.items, NULL));
}

static bool launch(struct cuda_device *device, struct cuda_op *op, struct failure *failure) {
    if (op->graph)
        return CUDA_TRY("launching the graph", cuGraphLaunch(op->graph, op->stream));
    if (!cuda_set_carveout(device, op, failure))
        return false;
    if (op->cluster[0] || op->is_cooperative)
        return launch_with_options(device, op, failure);
    return CUDA_TRY("launching the kernel",
                    cuLaunchKernel(op->function, op->grid[0], op->grid[1], op->grid[2],
                                   op->block[0], op->block[1], op->block[2], op->shared_bytes,
                                   op->stream, op->arguments.values.items, NULL));
}

static bool start_copy(struct cuda_device *device, const CUDA_MEMCPY2D *copy, CUstream stream,
                       struct failure *failure) {
    if (copy->Height > 1)
        return CUDA_TRY("copying", cuMemcpy2DAsync(copy, stream));
    /* With unified addresses the driver knows each end's kind. */
    CUdeviceptr from = copy->srcHost ? (uintptr_t)copy->srcHost : copy->srcDevice;
    CUdeviceptr to = copy->dstHost ? (uintptr_t)copy->dstHost : copy->dstDevice;
    return CUDA_TRY("copying", cuMemcpyAsync(to, from, copy->WidthInBytes, stream));
}

/* The stream waits at a gate until the kernel is queued behind the first event, so the time that
 * the host takes to queue it is not between the events. The kernel must have been launched once
 * before: loading it behind the gate would wait for the gate. */
static bool start_behind_gate(struct cuda_device *device, CUstream stream,
                              struct failure *failure) {
    device->ticket++;
    return CUDA_TRY(TIMING, cuStreamWaitValue32(stream, device->gate_address, device->ticket,
                                                CU_STREAM_WAIT_VALUE_GEQ)) &&
           CUDA_TRY(TIMING, cuEventRecord(device->start, stream));
}

/* Runs in a thread of the driver, and holds the stream until the gate opens. It gives up after a
 * while, because the code that queues may itself be waiting for the device. */
static void CUDA_CB wait_at_gate(void *argument) {
    const struct cuda_device *device = argument;
    int64_t start_ns = clock_ns();
    while (*device->gate != device->ticket && clock_ms_since(start_ns) < MAX_QUEUING_MS)
        sched_yield();
}

/* Lets the host queue a whole span, calls too, before the device starts on it. */
static bool hold_stream(struct cuda_device *device, struct failure *failure) {
    device->ticket++;
    return CUDA_TRY(TIMING, cuLaunchHostFunc(device->streams[0], wait_at_gate, device));
}

static void open_gate(struct cuda_device *device) {
    if (device->gate)
        *device->gate = device->ticket;
}

static bool launch_between_events(struct cuda_device *device, struct cuda_op *op,
                                  struct failure *failure) {
    bool ok = start_behind_gate(device, op->stream, failure) && launch(device, op, failure) &&
              CUDA_TRY(TIMING, cuEventRecord(device->stop, op->stream));
    open_gate(device);
    return ok;
}

/* With events, only the first operation is gated, since issuing the others is part of what a
 * sequence costs. Host code is not gated then, since it may synchronise. */
static bool enqueue_in_span(struct cuda_device *device, struct cuda_op *op,
                            struct failure *failure) {
    bool ok = true, uses_events = device->timer == TIMER_EVENTS;
    if (uses_events && op->may_block)
        open_gate(device);
    int64_t start_ns = clock_ns();
    if (op->kind == OPERATION_CALL)
        op->call(op->arguments.values.items);
    else if (op->kind == OPERATION_COPY)
        ok = start_copy(device, &op->copy, op->stream, failure);
    else
        ok = launch(device, op, failure);
    if (uses_events)
        open_gate(device);
    if (op->kind == OPERATION_CALL)
        device->calls_us += clock_ms_since(start_ns) * 1e3;
    device->returning = op->python;
    return ok && (!op->python || python_call_succeeded(op->python, failure));
}

/* A function may keep an array that it returns, and its allocator hands out the same memory again.
 * So that memory is overwritten, and holds no right answer for the next call. */
static bool move_results(struct cuda_device *device, struct failure *failure) {
    const char *action = "copying a returned array";
    const struct python_call *call = device->returning;
    if (!call || !call->results.count)
        return true;
    python_call_move_results(call);
    EACH(result, call->results)
        if (result->returned && result->is_on_device &&
            !CUDA_TRY(action, cuMemcpyAsync((uintptr_t)result->buffer, (uintptr_t)result->returned,
                                            result->size, device->streams[0])))
            return false;
    EACH(result, call->results) /* only now, since two results may share an array */
        if (result->returned && result->is_on_device &&
            !CUDA_TRY(action, cuMemsetD8Async((uintptr_t)result->returned, 0xff, result->size,
                                              device->streams[0])))
            return false;
    return cuda_wait(&device->base, failure);
}

static bool start_from_idle(struct cuda_device *device, struct failure *failure) {
    bool ok = cuda_wait(&device->base, failure);
    if (device->timer == TIMER_KERNELS)
        cupti_forget(device->cupti);
    return ok;
}

bool cuda_enqueue(struct device *base, struct prepared_op *prepared, unsigned timed_calls,
                  struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    struct cuda_op *op = (struct cuda_op *)prepared;
    if (device->is_in_span)
        return enqueue_in_span(device, op, failure);
    if (device->timer == TIMER_CUPTI) {
        bool ok = launch(device, op, failure);
        if (ok)
            cupti_expect(device->cupti, timed_calls > 0);
        return ok;
    }
    if (timed_calls && device->timer != TIMER_EVENTS && !start_from_idle(device, failure))
        return false;
    device->is_timing = timed_calls > 0;
    device->started_ns = clock_ns();
    return timed_calls && device->timer == TIMER_EVENTS ? launch_between_events(device, op, failure)
                                                        : launch(device, op, failure);
}

bool cuda_wait(struct device *base, struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    bool was_timing = device->is_timing;
    device->is_timing = false;
    open_gate(device);
    if (!CUDA_TRY("running the kernel", cuCtxSynchronize()))
        return failure_set(failure, STATUS_CRASHED, "%s", failure->reason);
    double time_ms = clock_ms_since(device->started_ns);
    if (was_timing && device->timer == TIMER_EVENTS) {
        float between_ms = 0;
        if (!CUDA_TRY(TIMING, cuEventElapsedTime(&between_ms, device->start, device->stop)))
            return false;
        time_ms = between_ms;
    }
    if (was_timing && device->timer == TIMER_KERNELS &&
        !cupti_span(device->cupti, &time_ms, failure))
        return false;
    if (was_timing)
        LIST_ADD(NULL, base->times_us, time_ms * 1e3);
    return true;
}

bool cuda_wait_for_stream(struct device *base, unsigned stream, struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    open_gate(device);
    return CUDA_TRY("running the kernel", cuStreamSynchronize(device->streams[stream]));
}

bool cuda_order(struct device *base, unsigned stream, unsigned earlier, struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    const char *action = "ordering streams";
    return CUDA_TRY(action, cuEventRecord(device->signal, device->streams[earlier])) &&
           CUDA_TRY(action, cuStreamWaitEvent(device->streams[stream], device->signal, 0));
}

bool cuda_begin_span(struct device *base, bool is_timed, struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    if (!start_from_idle(device, failure))
        return false;
    device->is_in_span = true;
    device->calls_us = 0;
    device->returning = NULL;
    device->started_ns = clock_ns();
    if (!is_timed || !uses_gate(device))
        return true;
    return device->timer == TIMER_EVENTS ? start_behind_gate(device, device->streams[0], failure)
                                         : hold_stream(device, failure);
}

/* A call may leave work on a stream of its own, which no event of ours waits for. If the device is
 * still busy well after the last event, that time is added. And a device that others use may
 * stamp the first event late, so the span is at least what its calls took on the host. */
bool cuda_end_span(struct device *base, bool is_timed, struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    bool uses_events = is_timed && device->timer == TIMER_EVENTS;
    device->is_in_span = false;
    if (uses_events && !CUDA_TRY(TIMING, cuEventRecord(device->stop, device->streams[0])))
        return false;
    double later_us = 0;
    if (uses_events && device->calls_us) {
        device->api.cuEventSynchronize(device->stop); /* a fault is reported by the wait below */
        int64_t stopped_ns = clock_ns();
        device->api.cuCtxSynchronize();
        later_us = clock_ms_since(stopped_ns) * 1e3;
    }
    device->is_timing = is_timed;
    if (!cuda_wait(base, failure))
        return false;
    if (uses_events) {
        double *time_us = &base->times_us.items[base->times_us.count - 1];
        *time_us = fmax(*time_us + (later_us > IDLE_WAIT_US ? later_us : 0), device->calls_us);
    }
    return move_results(device, failure);
}

bool cuda_collect(struct device *base, double *times_us, size_t count,
                  struct timer_info *timer_info, struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    if (device->timer == TIMER_CUPTI && !cupti_collect(device->cupti, &base->times_us, failure)) {
        if (failure->status == STATUS_SKIPPED) {
            cupti_trace(device->cupti, TRACING_OFF);
            cupti_free(device->cupti);
            device->cupti = NULL;
            timer_info->timer = TIMER_AUTO;
        }
        return false;
    }
    device_find_tick(base, timer_info);
    return device_take_times(base, times_us, count, failure);
}
