/* Whether a device's profiling stamps are true. Some drivers give constants, or another unit.
 *
 * Two commands run with a pause between them. By a true clock, the gap between them is at least the
 * pause, and the whole is at most what the host saw. A busy machine only widens those bounds. */
#include <math.h>
#include <unistd.h>

#include "backend/opencl/opencl.h"
#include "base/clock.h"

enum { FILL_BYTES = 1 << 16, TRIES = 2 };
static const double MIN_FILL_NS = 10, PAUSE_NS = 2e5, COARSEST_TICK_NS = 1e6;
static const double SLACK = 1.25; /* by which the two clocks' rates may differ */

struct timed_fill {
    int64_t before_ns, after_ns; /* by the host's clock */
    cl_ulong start_ns, end_ns;   /* by the device's; 0 if it gives none */
};

static bool run_fill(struct opencl_device *device, cl_mem buffer, struct timed_fill *fill,
                     struct failure *failure) {
    static const cl_uint pattern = 1;
    const char *action = "testing the device's timer";
    const struct opencl_api *api = &device->context.api;
    cl_event event;
    *fill = (struct timed_fill){.before_ns = clock_ns()};
    if (!OPENCL_TRY(action, clEnqueueFillBuffer(device->queues[0], buffer, &pattern, sizeof pattern,
                                                0, FILL_BYTES, 0, NULL, &event)))
        return false;
    bool ok = OPENCL_TRY(action, clFinish(device->queues[0]));
    fill->after_ns = clock_ns();
    api->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof(cl_ulong),
                                 &fill->start_ns, NULL);
    api->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(cl_ulong), &fill->end_ns,
                                 NULL);
    api->clReleaseEvent(event);
    return ok;
}

/* Negative if the clock ran backwards. */
static double between_ns(cl_ulong from, cl_ulong to) {
    return (double)(int64_t)(to - from);
}

static bool clocks_agree(struct timed_fill first, struct timed_fill second, double tick_ns) {
    double first_ns = between_ns(first.start_ns, first.end_ns);
    double second_ns = between_ns(second.start_ns, second.end_ns);
    double gap_ns = between_ns(first.end_ns, second.start_ns);
    double whole_ns = between_ns(first.start_ns, second.end_ns);
    return fmin(first_ns, second_ns) >= 0 && fmax(first_ns, second_ns) + tick_ns >= MIN_FILL_NS &&
           SLACK * (gap_ns + tick_ns) >= (double)(second.before_ns - first.after_ns) &&
           whole_ns - tick_ns <= SLACK * (double)(second.after_ns - first.before_ns);
}

bool opencl_test_stamps(struct opencl_device *device, double tick_ns, struct failure *failure) {
    const struct opencl_context *context = &device->context;
    cl_int result;
    cl_mem buffer =
        context->api.clCreateBuffer(context->handle, CL_MEM_READ_WRITE, FILL_BYTES, NULL, &result);
    if (!opencl_check(result, "testing the device's timer", failure))
        return false;
    tick_ns = fmin(tick_ns, COARSEST_TICK_NS);
    bool ok = true, agree = false;
    /* A true clock may be set once, as when its driver wakes the device. */
    for (int tries = 0; ok && !agree && tries < TRIES; tries++) {
        struct timed_fill first, second;
        ok = run_fill(device, buffer, &first, failure);
        usleep((useconds_t)((PAUSE_NS + 4 * tick_ns) / 1e3));
        ok = ok && run_fill(device, buffer, &second, failure);
        agree = ok && clocks_agree(first, second, tick_ns);
    }
    context->api.clReleaseMemObject(buffer);
    device->stamps = !ok ? STAMPS_UNTESTED : agree ? STAMPS_TRUE : STAMPS_FALSE;
    return ok;
}
