/* A case's samples. Every timed launch starts from poisoned outputs, and is checked. */
#include <math.h>

#include "stats/stats.h"
#include "worker/assist.h"
#include "worker/check.h"
#include "worker/evict.h"
#include "worker/monitor.h"
#include "worker/pipeline.h"
#include "worker/run.h"

/* A call on the host is repeated if it takes under SHORT times the cost of reading the clock. */
enum { SHORT = 100, IN_A_ROW = 1000, MOST_APART = 32, MOST_BYTES_APART = 1 << 20 };

/* A sample is the mean of `apart` launches, each of `in_a_row` calls between two clock readings. */
struct repeats {
    unsigned apart, in_a_row;
};

/* Calls in a row find the output of the one before. A kernel that then skips its work shows by
 * being much slower alone, from poisoned outputs. */
static bool is_as_fast_alone(struct trial *trial, struct stopwatch *stopwatch, bool *is_as_fast,
                             struct failure *failure) {
    enum { TRIES = 4, FEW = 16 };
    double least_us[] = {INFINITY, INFINITY}, time_us;
    for (int launch = 0; launch < 2 * TRIES; launch++) {
        if (!trial_launch(trial, CACHE_WARM, launch % 2 ? FEW : 1, failure) ||
            !trial->rig->driver->collect(trial->rig->device, &time_us, 1, stopwatch, failure))
            return false;
        least_us[launch % 2] = fmin(least_us[launch % 2], time_us);
    }
    *is_as_fast = least_us[0] < 2 * (least_us[1] + stopwatch->overhead_us);
    return true;
}

/* Calls can follow each other directly only if nothing has to be restored or evicted between. */
static bool choose_repeats(struct trial *trial, struct stopwatch *stopwatch, double call_us,
                           struct repeats *repeats, struct failure *failure) {
    *repeats = (struct repeats){1, 1};
    if (!(call_us < SHORT * stopwatch->overhead_us))
        return true;
    bool can_follow = trial->job->sampling.cache == CACHE_WARM && !job_is_pipeline(trial->job);
    double bytes = trial->job->sampling.cache == CACHE_DIRTY ? MOST_BYTES_APART : 1;
    EACH(slot, trial->rig->slots) {
        can_follow &= !slot_needs_restoring(*slot);
        bytes += (double)(*slot)->memory->size;
    }
    double calls =
        ceil(IN_A_ROW * stopwatch->overhead_us / fmax(call_us, stopwatch->overhead_us / 4));
    if (can_follow && !is_as_fast_alone(trial, stopwatch, &can_follow, failure))
        return false;
    if (can_follow)
        repeats->in_a_row = (unsigned)calls;
    else
        repeats->apart = (unsigned)fmin(fmin(calls, MOST_APART), ceil(MOST_BYTES_APART / bytes));
    return true;
}

/* The checked first launch, and the warm-up. On the host these also show how long a call is. */
static bool warm_up(struct trial *trial, struct stopwatch *stopwatch, double *call_us,
                    struct failure *failure) {
    struct rig *rig = trial->rig;
    unsigned is_timed = stopwatch->overhead_us > 0;
    for (unsigned launch = 0; launch <= trial->job->sampling.warmup; launch++) {
        double time_us = INFINITY;
        if (!trial_launch(trial, CACHE_WARM, is_timed, failure) ||
            (is_timed && !rig->driver->collect(rig->device, &time_us, 1, stopwatch, failure)) ||
            (!launch && !check_launch(trial, true, failure)))
            return false;
        *call_us = fmin(*call_us, time_us);
    }
    return true;
}

/* After what precedes a sample, since OpenCL's events read longer on a GPU that was idle. */
static bool measure_floor(struct trial *trial, struct stopwatch *stopwatch,
                          struct failure *failure) {
    enum { LAUNCHES = 7 };
    struct rig *rig = trial->rig;
    enum cache_mode cache = trial->job->sampling.cache;
    double times_us[LAUNCHES], *floor_us = &rig->floor_us[stopwatch->timer][cache];
    if (!rig->assist || *floor_us)
        return true;
    for (int launch = 0; launch <= LAUNCHES; launch++)
        if ((rig->info.is_gpu && !evict_cache(rig, cache, failure)) ||
            !assist_nothing(rig, launch > 0, failure) || !rig->driver->wait(rig->device, failure))
            return false;
    if (!rig->driver->collect(rig->device, times_us, LAUNCHES, stopwatch, failure))
        return false;
    *floor_us = stats_median(times_us, LAUNCHES);
    return true;
}

static bool take_samples(struct trial *trial, struct repeats repeats, size_t launches,
                         struct failure *failure) {
    enum cache_mode cache = trial->job->sampling.cache;
    for (size_t launch = 1; launch <= launches; launch++) {
        /* The last check pushed its own data through the cache, so `warm` warms it again. */
        if ((cache == CACHE_WARM && !trial_launch(trial, cache, 0, failure)) ||
            !trial_launch(trial, cache, repeats.in_a_row, failure))
            return false;
        if (check_launch(trial, launch == launches, failure))
            continue;
        failure_explain(failure, ", though the first launch was right");
        return false;
    }
    return true;
}

static void record(struct trial *trial, const struct stopwatch *stopwatch, struct repeats repeats,
                   const double *times_us) {
    struct measurement *measurement = trial->measurement;
    double tick_us = stopwatch->tick_us / repeats.in_a_row;
    for (unsigned sample = 0; sample < trial->job->sampling.repetitions; sample++) {
        double sum = 0;
        for (unsigned i = 0; i < repeats.apart; i++)
            sum += *times_us++;
        /* Less than a tick cannot be told from none, and no kernel takes none. */
        LIST_ADD(trial->arena, measurement->times_us, fmax(sum / repeats.apart, tick_us));
    }
    measurement->timer = stopwatch->timer;
    measurement->facts[FACT_TICK_US] = tick_us;
    measurement->facts[FACT_CALLS] = repeats.apart * repeats.in_a_row;
    measurement->facts[FACT_FLOOR_US] =
        trial->rig->assist     ? trial->rig->floor_us[stopwatch->timer][trial->job->sampling.cache]
        : repeats.in_a_row > 1 ? stopwatch->empty_call_us
                               : stopwatch->overhead_us;
    bool has_truth = false, lacks_truth = false;
    EACH(slot, trial->rig->slots) {
        has_truth |= (*slot)->buffer.check == CHECK_EXPECTED;
        lacks_truth |=
            role_is_checked((*slot)->buffer.role) && (*slot)->buffer.check != CHECK_EXPECTED;
        measurement->warnings |=
            (*slot)->zeros_would_pass ? WARNING_BIT(WARNING_LOOSE_TOLERANCE) : 0;
    }
    measurement->status = has_truth && !lacks_truth ? STATUS_OK : STATUS_UNVERIFIED;
}

/* In a launch of its own, since stopping after each step would change the time of the whole. */
static bool time_steps(struct trial *trial, struct stopwatch *stopwatch, struct failure *failure) {
    const struct job *job = trial->job;
    struct measurement *measurement = trial->measurement;
    double *times_us = arena_new(trial->arena, job->operations.count, sizeof *times_us);
    if (job->sampling.cache == CACHE_WARM && !trial_launch(trial, CACHE_WARM, 0, failure))
        return false;
    trial->times_steps = true;
    bool ok = trial_launch(trial, job->sampling.cache, 1, failure);
    trial->times_steps = false;
    if (!ok || !check_launch(trial, true, failure) ||
        !trial->rig->driver->collect(trial->rig->device, times_us, job->operations.count, stopwatch,
                                     failure))
        return false;
    EACH(name, job->step_names)
        LIST_ADD(trial->arena, measurement->steps, (struct step_time){.name = *name});
    EACH(operation, job->operations) {
        struct step_time *step = &measurement->steps.items[operation->step];
        step->kind = operation->kind;
        step->count++;
        step->time_us += fmax(*times_us++, stopwatch->tick_us);
    }
    return true;
}

bool trial_measure(struct trial *trial, struct stopwatch stopwatch, struct failure *failure) {
    struct rig *rig = trial->rig;
    monitor_begin(rig->monitor);
    if (!rig->is_warm && !warm_device(rig, failure))
        return false;
    rig->is_warm = true;
    double call_us = INFINITY;
    struct repeats repeats;
    if (!measure_floor(trial, &stopwatch, failure) ||
        !warm_up(trial, &stopwatch, &call_us, failure) ||
        !choose_repeats(trial, &stopwatch, call_us, &repeats, failure))
        return false;
    size_t launches = (size_t)trial->job->sampling.repetitions * repeats.apart;
    double *times_us = arena_new(trial->arena, launches, sizeof *times_us);
    if (!take_samples(trial, repeats, launches, failure))
        return false;
    trial->measurement->warnings = monitor_end(rig->monitor);
    if (!rig->driver->collect(rig->device, times_us, launches, &stopwatch, failure))
        return false;
    record(trial, &stopwatch, repeats, times_us);
    return !trial->job->step_names.count || time_steps(trial, &stopwatch, failure);
}
