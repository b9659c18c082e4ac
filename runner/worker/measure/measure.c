#include "worker/measure/measure.h"

#include <math.h>

#include "backend/api/monitor.h"
#include "stats/stats.h"
#include "worker/device/builtin_kernels.h"
#include "worker/device/evict.h"
#include "worker/measure/samples.h"
#include "worker/verify/check.h"
#include "worker/verify/fingerprint.h"

/* A call on the host is repeated if it takes under SHORT times the cost of reading the clock. */
enum { SHORT = 100, IN_A_ROW = 1000, MAX_APART = 32, MAX_BYTES_APART = 1 << 20 };

/* Calls in a row see the previous call's output. A kernel that then skips its work is detected,
 * because it is much slower when it runs alone from poisoned outputs. */
static bool is_as_fast_alone(struct execution *exec, bool *is_as_fast, struct failure *failure) {
    enum { TRIES = 4, FEW = 16 };
    double least_us[] = {INFINITY, INFINITY}, time_us;
    for (int launch = 0; launch < 2 * TRIES; launch++) {
        if (!execution_launch(exec, CACHE_WARM, launch % 2 ? FEW : 1, failure) ||
            !execution_collect(exec, &time_us, 1, failure))
            return false;
        least_us[launch % 2] = fmin(least_us[launch % 2], time_us);
    }
    *is_as_fast = least_us[0] < 2 * (least_us[1] + exec->timer_info.overhead_us);
    return true;
}

/* Calls can follow each other directly only if nothing has to be restored or evicted between. */
static bool choose_repeats(struct execution *exec, double call_us, struct repeats *repeats,
                           struct failure *failure) {
    *repeats = (struct repeats){1, 1};
    if (!(call_us < SHORT * exec->timer_info.overhead_us))
        return true;
    bool can_follow = exec->job->sampling.cache == CACHE_WARM && !job_is_sequence(exec->job);
    double bytes = exec->job->sampling.cache == CACHE_DIRTY ? MAX_BYTES_APART : 1;
    EACH(buffer, exec->context->buffers) {
        can_follow &= !(*buffer)->current->is_restored;
        bytes += (double)(*buffer)->memory->size;
    }
    double calls = ceil(IN_A_ROW * exec->timer_info.overhead_us /
                        fmax(call_us, exec->timer_info.overhead_us / 4));
    if (can_follow && !is_as_fast_alone(exec, &can_follow, failure))
        return false;
    if (can_follow)
        repeats->in_a_row = (unsigned)calls;
    else
        repeats->apart = (unsigned)fmin(fmin(calls, MAX_APART), ceil(MAX_BYTES_APART / bytes));
    return true;
}

/* Checked launches after the first count as warm-up. On the host, two more show how long a call
 * is, if it may be short. */
static bool warm_up(struct execution *exec, double *call_us, struct failure *failure) {
    static const double SURELY_LONG_MS = 5;
    if (!check_first_launches(exec, failure))
        return false;
    unsigned is_timed = exec->timer_info.overhead_us > 0 && exec->launch_ms < SURELY_LONG_MS;
    unsigned end = exec->launches + 2 * is_timed;
    while (exec->launches < end || exec->launches <= exec->job->sampling.warmup ||
           (exec->job->is_graph && !exec->graph)) {
        double time_us = INFINITY;
        if (!execution_launch(exec, CACHE_WARM, is_timed, failure) ||
            (is_timed && !execution_collect(exec, &time_us, 1, failure)))
            return false;
        if (is_timed && exec->launches <= end && !check_launch(exec, false, failure))
            return check_explain(exec, 0, failure);
        *call_us = fmin(*call_us, time_us);
    }
    return true;
}

/* Times an empty kernel. The cache is evicted first as for a sample, since OpenCL's events read
 * longer on a GPU that was idle. */
static bool measure_floor(struct execution *exec, struct failure *failure) {
    enum { LAUNCHES = 7 };
    struct device_context *context = exec->context;
    enum cache_mode cache = exec->job->sampling.cache;
    double times_us[LAUNCHES], *floor_us = &context->floor_us[exec->timer_info.timer][cache];
    if (!context->builtin_kernels || *floor_us)
        return true;
    for (int launch = 0; launch <= LAUNCHES; launch++)
        if ((context->info.traits.has_own_memory && !evict_cache(context, cache, failure)) ||
            !builtin_launch_empty(context, launch > 0, failure) || !context_wait(context, failure))
            return false;
    if (!execution_collect(exec, times_us, LAUNCHES, failure))
        return false;
    *floor_us = stats_median(times_us, LAUNCHES);
    return true;
}

static void record_times(struct execution *exec, const struct samples *samples) {
    struct measurement *measurement = exec->measurement;
    struct repeats repeats = samples->repeats;
    double tick_us = exec->timer_info.tick_us / repeats.in_a_row;
    for (size_t at = 0; at < samples->times_us.count; at += repeats.apart) {
        double sum = 0;
        for (unsigned i = 0; i < repeats.apart; i++)
            sum += samples->times_us.items[at + i];
        /* A time under one tick cannot be told from zero, and no kernel takes zero time. */
        LIST_ADD(exec->arena, measurement->times_us, fmax(sum / repeats.apart, tick_us));
    }
    measurement->timer = exec->timer_info.timer;
    measurement->metrics[METRIC_TICK_US] = tick_us;
    measurement->metrics[METRIC_CALLS] = repeats.apart * repeats.in_a_row;
    measurement->metrics[METRIC_FLOOR_US] =
        fmax(repeats.in_a_row > 1 ? exec->timer_info.empty_call_us : samples->floor_us, tick_us);
    if (samples->are_on_unseen_inputs)
        measurement->warnings |= WARNING_BIT(WARNING_REMEMBERS_INPUTS);
}

/* Whether a constant would pass on every input that has expected values. */
static bool is_loose(const struct device_buffer *buffer) {
    EACH(data, buffer->of_input)
        if ((*data)->expected.values && !(*data)->is_loose)
            return false;
    return buffer->current->is_loose;
}

/* A case is `ok` only if every output was compared with something. */
static void record_status(struct execution *exec) {
    struct measurement *measurement = exec->measurement;
    double elements = 0, compared = 0;
    bool is_verified = true;
    EACH(buffer, exec->context->buffers) {
        const struct buffer_data *current = (*buffer)->current;
        if (!role_is_checked((*buffer)->info.role))
            continue;
        elements += (double)(*buffer)->info.count;
        compared +=
            (double)(current->check == CHECK_FUNCTION ? (*buffer)->info.count : current->compared);
        is_verified &= current->check == CHECK_EXPECTED || current->check == CHECK_FUNCTION;
        if (current->compared && !current->has_finite_value) {
            is_verified = false;
            measurement->reason = arena_format(
                exec->arena, "the reference has no finite value in %s", (*buffer)->info.name);
        }
        measurement->warnings |= is_loose(*buffer) ? WARNING_BIT(WARNING_LOOSE_TOLERANCE) : 0;
    }
    measurement->metrics[METRIC_COMPARED_SHARE] = compared ? compared / elements : NAN;
    measurement->status = compared && is_verified ? STATUS_OK : STATUS_UNVERIFIED;
}

/* Steps are timed in a launch of their own, since stopping after each changes the total. */
static bool time_steps(struct execution *exec, struct failure *failure) {
    const struct job *job = exec->job;
    struct measurement *measurement = exec->measurement;
    double *times_us = arena_new(exec->arena, job->operations.count, sizeof *times_us);
    if (job->sampling.cache == CACHE_WARM && !execution_launch(exec, CACHE_WARM, 0, failure))
        return false;
    exec->times_steps = true;
    bool ok = execution_launch(exec, job->sampling.cache, 1, failure);
    exec->times_steps = false;
    if (!ok || !check_launch(exec, true, failure) ||
        !execution_collect(exec, times_us, job->operations.count, failure))
        return false;
    EACH(name, job->step_names)
        LIST_ADD(exec->arena, measurement->steps, (struct step_time){.name = *name});
    EACH(operation, job->operations) {
        struct step_time *step = &measurement->steps.items[operation->step];
        if (step->kind != OPERATION_CALL) /* a call's step may have copies too */
            step->kind = operation->kind;
        step->count++;
        step->time_us += fmax(*times_us++, exec->timer_info.tick_us);
    }
    return true;
}

static bool wake_devices(const struct execution *exec, struct failure *failure) {
    EACH(each, exec->devices) {
        struct device_context *context = *each;
        monitor_begin(context->monitor);
        if (!context->is_warm && !warm_device(context, failure))
            return false;
        context->is_warm = true;
    }
    return true;
}

/* The clock and the temperature are the first device's. */
static void record_device_state(const struct execution *exec) {
    struct device_state state = monitor_end(exec->context->monitor);
    for (size_t i = 1; i < exec->devices.count; i++)
        state.warnings |= monitor_end(exec->devices.items[i]->monitor).warnings;
    device_state_record(state, &exec->context->info, exec->arena, exec->measurement);
}

/* The pages were right when they were mapped, but the system may have moved or split some since. */
static bool check_pages(const struct execution *exec, struct failure *failure) {
    const struct device_context *context = exec->context;
    for (size_t i = 0; context->driver->check_pages && i < context->buffers.count; i++)
        if (!context->driver->check_pages(context_device(context),
                                          context->buffers.items[i]->memory,
                                          &exec->job->buffers.items[i], failure))
            return false;
    return true;
}

bool measure_job(struct execution *exec, unsigned restart, struct failure *failure) {
    static const double SHORT_US = 100;
    struct device_context *context = exec->context;
    if (!wake_devices(exec, failure))
        return false;
    double call_us = INFINITY;
    struct samples samples = {0};
    struct timer_info timer_info = exec->timer_info;
    if (!measure_floor(exec, failure) || !warm_up(exec, &call_us, failure) ||
        !choose_repeats(exec, call_us, &samples.repeats, failure))
        return false;
    samples.rewrite_us = call_us < SHORT_US || exec->job->sampling.cache == CACHE_WARM ? NAN : 0;
    samples.floor_us = context->builtin_kernels
                           ? context->floor_us[timer_info.timer][exec->job->sampling.cache]
                           : timer_info.overhead_us;
    if (!samples_take(exec, &samples, failure))
        return false;
    record_device_state(exec);
    if (!check_pages(exec, failure))
        return false;
    record_times(exec, &samples);
    record_status(exec);
    return (restart > 1 || fingerprint_take(exec, failure)) &&
           (!exec->job->step_names.count || samples.are_on_unseen_inputs ||
            time_steps(exec, failure));
}
