/* Launches and spans, and the three ways to time them. */
#include "backend/cuda/cuda.h"
#include "backend/cuda/cupti.h"
#include "base/clock.h"

static const double GPU_TICK_US = 0.032;
static const char *const TIMING = "timing the kernel";

static bool make_gate(struct device *device, struct failure *failure) {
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

bool cuda_start_timing(struct device *device, enum timer timer, struct stopwatch *stopwatch,
                       struct failure *failure) {
    if (timer == TIMER_AUTO && !device->cupti_was_tried) {
        device->cupti = cupti_new();
        device->cupti_was_tried = true;
    }
    /* Tracing adds to what the other timers read, so it is on only for its own. */
    bool is_tracing = device->cupti && cupti_trace(device->cupti, timer == TIMER_AUTO);
    device->timer = is_tracing ? TIMER_CUPTI : timer == TIMER_AUTO ? TIMER_EVENTS : timer;
    device->times_us.count = 0;
    device->is_timing = device->is_in_span = false;
    *stopwatch = (struct stopwatch){device->timer,
                                    .tick_us = device->timer == TIMER_HOST ? 1e-3 : GPU_TICK_US};
    return device->timer != TIMER_EVENTS || device->gate || make_gate(device, failure);
}

static bool launch(struct device *device, struct kernel *kernel, struct failure *failure) {
    return CUDA_TRY("launching the kernel",
                    cuLaunchKernel(kernel->function, kernel->grid[0], kernel->grid[1],
                                   kernel->grid[2], kernel->block[0], kernel->block[1],
                                   kernel->block[2], kernel->shared_bytes, kernel->stream,
                                   kernel->arguments.pointers, NULL));
}

/* The stream waits until both events and the kernel are queued, so the time that the host takes to
 * queue them is not between the events. The kernel must have been launched once before: loading
 * it behind the gate would wait for the gate. */
static bool launch_behind_gate(struct device *device, struct kernel *kernel,
                               struct failure *failure) {
    device->ticket++;
    bool ok = CUDA_TRY(TIMING, cuStreamWaitValue32(kernel->stream, device->gate_address,
                                                   device->ticket, CU_STREAM_WAIT_VALUE_GEQ)) &&
              CUDA_TRY(TIMING, cuEventRecord(device->start, kernel->stream)) &&
              launch(device, kernel, failure) &&
              CUDA_TRY(TIMING, cuEventRecord(device->stop, kernel->stream));
    *device->gate = device->ticket;
    return ok;
}

static bool enqueue_in_span(struct device *device, struct kernel *kernel, struct failure *failure) {
    bool marks = kernel->uses_host && device->timer == TIMER_CUPTI, ok = true;
    if (marks)
        cupti_mark_host(device->cupti);
    if (kernel->kind == OPERATION_CALL)
        kernel->call(kernel->arguments.pointers);
    else if (kernel->kind == OPERATION_COPY)
        ok = cuda_start_copy(device, &kernel->copy, kernel->stream, failure);
    else
        ok = launch(device, kernel, failure);
    if (marks)
        cupti_mark_host(device->cupti);
    device->span_has_call |= kernel->kind == OPERATION_CALL;
    return ok;
}

bool cuda_enqueue(struct device *device, struct kernel *kernel, unsigned timed_calls,
                  struct failure *failure) {
    if (device->is_in_span)
        return enqueue_in_span(device, kernel, failure);
    if (device->timer == TIMER_CUPTI) {
        bool ok = launch(device, kernel, failure);
        if (ok)
            cupti_expect(device->cupti, timed_calls > 0);
        return ok;
    }
    if (timed_calls && device->timer == TIMER_HOST && !cuda_wait(device, failure))
        return false;
    device->is_timing = timed_calls > 0;
    device->started_ns = clock_ns();
    return timed_calls && device->timer == TIMER_EVENTS
               ? launch_behind_gate(device, kernel, failure)
               : launch(device, kernel, failure);
}

bool cuda_wait(struct device *device, struct failure *failure) {
    bool was_timing = device->is_timing;
    device->is_timing = false;
    if (!CUDA_TRY("running the kernel", cuCtxSynchronize()))
        return failure_set(failure, STATUS_CRASHED, "%s", failure->reason);
    double time_ms = clock_ms_since(device->started_ns);
    if (was_timing && device->timer == TIMER_EVENTS) {
        float between_ms = 0;
        if (!CUDA_TRY(TIMING, cuEventElapsedTime(&between_ms, device->start, device->stop)))
            return false;
        time_ms = between_ms;
    }
    if (was_timing)
        LIST_ADD(NULL, device->times_us, time_ms * 1e3);
    return true;
}

bool cuda_order(struct device *device, unsigned stream, unsigned earlier, struct failure *failure) {
    const char *action = "ordering streams";
    return CUDA_TRY(action, cuEventRecord(device->signal, device->streams[earlier])) &&
           CUDA_TRY(action, cuStreamWaitEvent(device->streams[stream], device->signal, 0));
}

/* No gate here: host code that synchronises would wait behind it for ever, and the time that the
 * host takes to issue many operations is part of what a sequence costs. */
bool cuda_begin_span(struct device *device, struct failure *failure) {
    if (!cuda_wait(device, failure) ||
        (device->timer == TIMER_CUPTI &&
         !cupti_begin_span(device->cupti, &device->times_us, failure)))
        return false;
    device->is_in_span = true;
    device->span_has_call = false;
    device->started_ns = clock_ns();
    return device->timer != TIMER_EVENTS ||
           CUDA_TRY(TIMING, cuEventRecord(device->start, device->streams[0]));
}

bool cuda_end_span(struct device *device, bool is_timed, struct failure *failure) {
    device->is_in_span = false;
    /* A call may have left work on a stream of its own, which no event of ours waits for. */
    if (device->timer == TIMER_EVENTS &&
        !((!device->span_has_call || cuda_wait(device, failure)) &&
          CUDA_TRY(TIMING, cuEventRecord(device->stop, device->streams[0]))))
        return false;
    device->is_timing = is_timed && device->timer != TIMER_CUPTI;
    return cuda_wait(device, failure) &&
           (device->timer != TIMER_CUPTI ||
            cupti_end_span(device->cupti, is_timed ? &device->times_us : NULL, failure));
}

bool cuda_collect(struct device *device, double *times_us, size_t count,
                  struct stopwatch *stopwatch, struct failure *failure) {
    (void)stopwatch;
    return (device->timer != TIMER_CUPTI ||
            cupti_collect(device->cupti, &device->times_us, failure)) &&
           times_take(&device->times_us, times_us, count, failure);
}
