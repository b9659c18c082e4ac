/* The card's energy counter moves only about ten times a second. So the job is launched many times,
 * and the measurement runs from one of the counter's steps to another. */
#include "worker/measure/energy.h"

#include <math.h>

#include "backend/api/monitor.h"
#include "base/clock.h"
#include "worker/device/sequence.h"
#include "worker/verify/check.h"

static const double SETTLING_S = 0.5, WINDOW_S = 1.5;
static const double BATCH_S = 0.01; /* how long to launch between two readings */
static const double STUCK_S = 2;    /* a counter that does not move for this long is broken */

struct energy_meter {
    struct execution *exec;
    const struct gpu_monitor *monitor;
    void *gpu;
    size_t batch;
    double launches;
    unsigned long long millijoules;
    bool has_failed; /* the counter gave no reading, or no new one in time */
};

static void read_counter(struct energy_meter *meter) {
    meter->has_failed |= !meter->monitor->read_energy(meter->gpu, &meter->millijoules);
}

/* Outputs are not poisoned between these launches: that would be counted too. What the host
 * restores in place must wait for the launch before. */
static bool launch(struct execution *exec, struct failure *failure) {
    struct device_context *context = exec->context;
    EACH(buffer, context->buffers) {
        if (!(*buffer)->current->is_restored)
            continue;
        if (((*buffer)->memory->host && !context_wait(context, failure)) ||
            !device_buffer_reset(*buffer, 0, failure))
            return false;
    }
    return sequence_start(exec, 0, failure);
}

/* The counter is read while the batch runs, since that takes long enough for a GPU to idle. */
static bool run_batch(struct energy_meter *meter, struct failure *failure) {
    struct device_context *context = meter->exec->context;
    int64_t start = clock_ns();
    heartbeat_announce(context->heartbeat, PHASE_RUNNING,
                       meter->exec->job->sampling.timeout_s + STUCK_S);
    for (size_t i = 0; i < meter->batch; i++)
        if (!launch(meter->exec, failure))
            return false;
    read_counter(meter);
    meter->launches += (double)meter->batch;
    bool ok = context_wait(context, failure);
    if (clock_ms_since(start) < BATCH_S * 1e3)
        meter->batch *= 2;
    return ok;
}

/* Runs for at least `seconds`, and on until the counter steps. */
static bool run_to_step(struct energy_meter *meter, double seconds, struct failure *failure) {
    int64_t end = clock_ns_after(seconds), last = clock_ns_after(seconds + STUCK_S);
    unsigned long long before;
    do {
        before = meter->millijoules;
        if (!run_batch(meter, failure))
            return false;
    } while (clock_ns() < (meter->millijoules == before ? last : end));
    meter->has_failed |= meter->millijoules <= before;
    return true;
}

bool energy_measure(struct execution *exec, struct energy *energy, struct failure *failure) {
    struct energy_meter meter = {exec, .batch = 1};
    meter.monitor = backends[exec->context->info.backend]->gpu_monitor;
    meter.gpu = meter.monitor ? meter.monitor->find(exec->context->info.uuid) : NULL;
    *energy = (struct energy){NAN, NAN,
                              meter.gpu ? "NVML has no working energy counter for this GPU"
                                        : "needs an NVIDIA GPU and its NVML library"};
    if (meter.gpu)
        read_counter(&meter);
    if (!meter.gpu || meter.has_failed)
        return true;
    if (!execution_reset(exec, CACHE_WARM, failure) || !run_to_step(&meter, SETTLING_S, failure))
        return false;
    struct energy_meter first = meter;
    int64_t start = clock_ns();
    if (!run_to_step(&meter, WINDOW_S, failure))
        return false;
    double joules = (double)(meter.millijoules - first.millijoules) / 1e3;
    if (!meter.has_failed)
        *energy = (struct energy){joules / (meter.launches - first.launches),
                                  joules / (clock_ms_since(start) / 1e3), NULL};
    context_announce_checking(exec->context);
    return check_launch(exec, true, failure);
}
