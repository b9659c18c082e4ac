/* A case's samples. Every timed launch starts from poisoned outputs, and is checked. */
#include <math.h>

#include "stats/stats.h"
#include "worker/builtin_kernels.h"
#include "worker/check.h"
#include "worker/evict.h"
#include "worker/fingerprint.h"
#include "worker/monitor.h"
#include "worker/run.h"
#include "worker/samples.h"
#include "worker/sequence.h"

/* A call on the host is repeated if it takes under SHORT times the cost of reading the clock. */
enum { SHORT = 100, IN_A_ROW = 1000, MAX_APART = 32, MAX_BYTES_APART = 1 << 20 };

/* Calls in a row find the output of the one before. A kernel that then skips its work shows by
 * being much slower alone, from poisoned outputs. */
static bool is_as_fast_alone(struct trial *trial, struct timer_info *timer_info, bool *is_as_fast,
                             struct failure *failure) {
    enum { TRIES = 4, FEW = 16 };
    double least_us[] = {INFINITY, INFINITY}, time_us;
    for (int launch = 0; launch < 2 * TRIES; launch++) {
        if (!trial_launch(trial, CACHE_WARM, launch % 2 ? FEW : 1, failure) ||
            !trial->rig->driver->collect(trial->rig->device, &time_us, 1, timer_info, failure))
            return false;
        least_us[launch % 2] = fmin(least_us[launch % 2], time_us);
    }
    *is_as_fast = least_us[0] < 2 * (least_us[1] + timer_info->overhead_us);
    return true;
}

/* Calls can follow each other directly only if nothing has to be restored or evicted between. */
static bool choose_repeats(struct trial *trial, struct timer_info *timer_info, double call_us,
                           struct repeats *repeats, struct failure *failure) {
    *repeats = (struct repeats){1, 1};
    if (!(call_us < SHORT * timer_info->overhead_us))
        return true;
    bool can_follow = trial->job->sampling.cache == CACHE_WARM && !job_is_pipeline(trial->job);
    double bytes = trial->job->sampling.cache == CACHE_DIRTY ? MAX_BYTES_APART : 1;
    EACH(slot, trial->rig->slots) {
        can_follow &= !(*slot)->now->is_restored;
        bytes += (double)(*slot)->memory->size;
    }
    double calls =
        ceil(IN_A_ROW * timer_info->overhead_us / fmax(call_us, timer_info->overhead_us / 4));
    if (can_follow && !is_as_fast_alone(trial, timer_info, &can_follow, failure))
        return false;
    if (can_follow)
        repeats->in_a_row = (unsigned)calls;
    else
        repeats->apart = (unsigned)fmin(fmin(calls, MAX_APART), ceil(MAX_BYTES_APART / bytes));
    return true;
}

/* Checked launches after the first count as warm-up. On the host, two more show how long a call
 * is, if it may be short. */
static bool warm_up(struct trial *trial, struct timer_info *timer_info, double *call_us,
                    struct failure *failure) {
    static const double SURELY_LONG_MS = 5;
    struct rig *rig = trial->rig;
    if (!check_first_launches(trial, failure))
        return false;
    unsigned is_timed = timer_info->overhead_us > 0 && trial->launch_ms < SURELY_LONG_MS;
    unsigned end = trial->launches + 2 * is_timed;
    while (trial->launches < end || trial->launches <= trial->job->sampling.warmup) {
        double time_us = INFINITY;
        if (!trial_launch(trial, CACHE_WARM, is_timed, failure) ||
            (is_timed && !rig->driver->collect(rig->device, &time_us, 1, timer_info, failure)))
            return false;
        if (is_timed && trial->launches <= end && !check_launch(trial, false, failure))
            return check_explain(trial, 0, failure);
        *call_us = fmin(*call_us, time_us);
    }
    return true;
}

/* After what precedes a sample, since OpenCL's events read longer on a GPU that was idle. */
static bool measure_floor(struct trial *trial, struct timer_info *timer_info,
                          struct failure *failure) {
    enum { LAUNCHES = 7 };
    struct rig *rig = trial->rig;
    enum cache_mode cache = trial->job->sampling.cache;
    double times_us[LAUNCHES], *floor_us = &rig->floor_us[timer_info->timer][cache];
    if (!rig->assist || *floor_us)
        return true;
    for (int launch = 0; launch <= LAUNCHES; launch++)
        if ((rig->info.is_gpu && !evict_cache(rig, cache, failure)) ||
            !assist_nothing(rig, launch > 0, failure) || !rig->driver->wait(rig->device, failure))
            return false;
    if (!rig->driver->collect(rig->device, times_us, LAUNCHES, timer_info, failure))
        return false;
    *floor_us = stats_median(times_us, LAUNCHES);
    return true;
}

static void record_times(struct trial *trial, const struct samples *samples) {
    struct measurement *measurement = trial->measurement;
    struct repeats repeats = samples->repeats;
    double tick_us = samples->timer_info.tick_us / repeats.in_a_row;
    for (size_t at = 0; at < samples->times_us.count; at += repeats.apart) {
        double sum = 0;
        for (unsigned i = 0; i < repeats.apart; i++)
            sum += samples->times_us.items[at + i];
        /* Less than a tick cannot be told from none, and no kernel takes none. */
        LIST_ADD(trial->arena, measurement->times_us, fmax(sum / repeats.apart, tick_us));
    }
    measurement->timer = samples->timer_info.timer;
    measurement->metrics[METRIC_TICK_US] = tick_us;
    measurement->metrics[METRIC_CALLS] = repeats.apart * repeats.in_a_row;
    measurement->metrics[METRIC_FLOOR_US] =
        repeats.in_a_row > 1 ? samples->timer_info.empty_call_us : samples->floor_us;
    if (samples->are_on_unseen_inputs)
        measurement->warnings |= WARNING_BIT(WARNING_REMEMBERS_INPUTS);
}

/* How far the checks vouch for the outputs. */
static void record_status(struct trial *trial) {
    struct measurement *measurement = trial->measurement;
    double elements = 0, compared = 0;
    bool is_verified = true;
    EACH(slot, trial->rig->slots) {
        const struct contents *now = (*slot)->now;
        if (!role_is_checked((*slot)->buffer.role))
            continue;
        elements += (double)(*slot)->buffer.count;
        compared += (double)(now->check == CHECK_FUNCTION ? (*slot)->buffer.count : now->compared);
        is_verified &= now->check == CHECK_EXPECTED || now->check == CHECK_FUNCTION;
        if (now->compared && !now->has_finite_value) {
            is_verified = false;
            measurement->reason = arena_format(
                trial->arena, "the reference has no finite value in %s", (*slot)->buffer.name);
        }
        measurement->warnings |= now->is_loose ? WARNING_BIT(WARNING_LOOSE_TOLERANCE) : 0;
    }
    measurement->metrics[METRIC_COMPARED_SHARE] = compared ? compared / elements : NAN;
    measurement->status = compared && is_verified ? STATUS_OK : STATUS_UNVERIFIED;
}

/* In a launch of its own, since stopping after each step would change the time of the whole. */
static bool time_steps(struct trial *trial, struct timer_info *timer_info,
                       struct failure *failure) {
    const struct job *job = trial->job;
    struct measurement *measurement = trial->measurement;
    double *times_us = arena_new(trial->arena, job->operations.count, sizeof *times_us);
    if (job->sampling.cache == CACHE_WARM && !trial_launch(trial, CACHE_WARM, 0, failure))
        return false;
    trial->times_steps = true;
    bool ok = trial_launch(trial, job->sampling.cache, 1, failure);
    trial->times_steps = false;
    if (!ok || !check_launch(trial, true, failure) ||
        !trial->rig->driver->collect(trial->rig->device, times_us, job->operations.count,
                                     timer_info, failure))
        return false;
    EACH(name, job->step_names)
        LIST_ADD(trial->arena, measurement->steps, (struct step_time){.name = *name});
    EACH(operation, job->operations) {
        struct step_time *step = &measurement->steps.items[operation->step];
        step->kind = operation->kind;
        step->count++;
        step->time_us += fmax(*times_us++, timer_info->tick_us);
    }
    return true;
}

bool trial_measure(struct trial *trial, struct timer_info timer_info, unsigned restart,
                   struct failure *failure) {
    static const double SHORT_US = 100;
    struct rig *rig = trial->rig;
    monitor_begin(rig->monitor);
    if (!rig->is_warm && !warm_device(rig, failure))
        return false;
    rig->is_warm = true;
    double call_us = INFINITY;
    struct samples samples = {.timer_info = timer_info};
    if (!measure_floor(trial, &samples.timer_info, failure) ||
        !warm_up(trial, &samples.timer_info, &call_us, failure) ||
        !choose_repeats(trial, &samples.timer_info, call_us, &samples.repeats, failure))
        return false;
    samples.rewrite_us = call_us < SHORT_US || trial->job->sampling.cache == CACHE_WARM ? NAN : 0;
    samples.floor_us = rig->assist ? rig->floor_us[timer_info.timer][trial->job->sampling.cache]
                                   : timer_info.overhead_us;
    if (!samples_take(trial, &samples, failure))
        return false;
    trial->measurement->warnings = monitor_end(rig->monitor);
    record_times(trial, &samples);
    record_status(trial);
    return (restart > 1 || fingerprint_take(trial, failure)) &&
           (!trial->job->step_names.count || samples.are_on_unseen_inputs ||
            time_steps(trial, &samples.timer_info, failure));
}
