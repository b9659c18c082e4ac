#include "worker/measure/samples.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/units.h"
#include "stats/stats.h"
#include "worker/verify/check.h"

/* How many times as long as the samples an unseen input may take. Times on a CPU vary more. */
static const double SLOWER_ON_GPU = 1.25, SLOWER_ON_CPU = 1.5;

enum launch_kind {
    LAUNCH_UNSEEN,
    /* On the first input, but just after writing it anew, as an unseen input must be written. */
    LAUNCH_CONTROL,
    LAUNCH_SAMPLE,
    LAUNCH_KINDS,
};

/* Launches of each kind, in a random order. Unseen launches use the inputs from `next_input` on. */
struct launch_series {
    size_t counts[LAUNCH_KINDS], next_input;
    double *times_us[LAUNCH_KINDS];
};

/* The inputs and guards are checked only after the last launch before they are written again. */
static bool launch(struct execution *exec, enum launch_kind kind, size_t input, unsigned calls,
                   bool ends_input, struct failure *failure) {
    enum cache_mode cache = exec->job->sampling.cache;
    bool starts_on_first = kind != LAUNCH_UNSEEN || cache == CACHE_WARM;
    /* The last check pushed its own data through the cache, so `warm` warms it again. */
    bool ok = (!starts_on_first || exec->input == FIRST_INPUT ||
               check_and_load_input(exec, FIRST_INPUT, failure)) &&
              (cache != CACHE_WARM || execution_launch(exec, cache, 0, failure)) &&
              (kind == LAUNCH_SAMPLE || check_and_load_input(exec, input, failure)) &&
              execution_launch(exec, cache, calls, failure) &&
              check_launch(exec, ends_input || kind == LAUNCH_UNSEEN, failure);
    return ok || check_explain(exec, 0, failure);
}

static bool return_to_first_input(struct execution *exec, struct failure *failure) {
    return exec->input == FIRST_INPUT || launch(exec, LAUNCH_SAMPLE, FIRST_INPUT, 0, true, failure);
}

/* Draws the order of the launches. It uses up the counts in `left`. */
static unsigned char *shuffle_kinds(struct arena *arena, size_t *left, size_t total) {
    unsigned char *kinds = arena_new(arena, total, 1);
    uint64_t seed = (uint64_t)clock_ns();
    for (size_t i = 0; i < total; i++) {
        size_t pick = hash_number(seed, i) % (total - i);
        kinds[i] = pick < left[LAUNCH_UNSEEN]                          ? LAUNCH_UNSEEN
                   : pick < left[LAUNCH_UNSEEN] + left[LAUNCH_CONTROL] ? LAUNCH_CONTROL
                                                                       : LAUNCH_SAMPLE;
        left[kinds[i]]--;
    }
    return kinds;
}

static bool run_series(struct execution *exec, struct samples *samples,
                       struct launch_series *series, struct failure *failure) {
    size_t left[LAUNCH_KINDS], total = 0;
    for (enum launch_kind kind = 0; kind < LAUNCH_KINDS; kind++) {
        total += left[kind] = series->counts[kind];
        series->times_us[kind] = arena_new(exec->arena, left[kind], sizeof(double));
    }
    const unsigned char *kinds = shuffle_kinds(exec->arena, left, total);
    for (size_t i = 0; i < total; i++) {
        enum launch_kind kind = kinds[i];
        bool ends_input = i + 1 == total || kinds[i + 1] != LAUNCH_SAMPLE;
        /* A kernel that keeps only its last answer must be shown the first input again. Otherwise
         * many unseen launches would make most samples slow too. */
        if (kind == LAUNCH_SAMPLE && series->counts[LAUNCH_UNSEEN] > 1 &&
            !return_to_first_input(exec, failure))
            return false;
        if (!launch(exec, kind, kind == LAUNCH_UNSEEN ? series->next_input++ : FIRST_INPUT,
                    kind == LAUNCH_SAMPLE ? samples->repeats.in_a_row : 1, ends_input, failure))
            return false;
    }
    double *times_us = arena_new(exec->arena, total, sizeof *times_us);
    if (!execution_collect(exec, times_us, total, failure))
        return false;
    for (size_t i = 0; i < total; i++) {
        if (exec->timer_info.timer == TIMER_KERNELS && !times_us[i])
            return failure_set(failure, STATUS_INVALID,
                               "'timer: kernels' saw no work on the device; try timer: host");
        series->times_us[kinds[i]][left[kinds[i]]++] = times_us[i];
    }
    return true;
}

/* Of two samples, the lesser counts: the other may be slow because it followed an unseen input. */
static double seen_time_us(struct execution *exec, const struct launch_series *series) {
    size_t count = series->counts[LAUNCH_SAMPLE];
    double *times_us = arena_new(exec->arena, count, sizeof *times_us);
    memcpy(times_us, series->times_us[LAUNCH_SAMPLE], count * sizeof *times_us);
    return count == 2 ? fmin(times_us[0], times_us[1]) : stats_median(times_us, count);
}

static double least_of(const struct launch_series *series, enum launch_kind kind) {
    double least_us = INFINITY;
    for (size_t i = 0; i < series->counts[kind]; i++)
        least_us = fmin(least_us, series->times_us[kind][i]);
    return least_us;
}

/* Writing an input changes the caches, which can slow a warm or short launch. The least times show
 * by how much, since a kernel that is slow now and then cannot raise those. */
static bool measure_rewrite_cost(struct execution *exec, struct samples *samples,
                                 struct failure *failure) {
    struct launch_series series = {
        .counts = {[LAUNCH_CONTROL] = UNSEEN_SAMPLES, [LAUNCH_SAMPLE] = UNSEEN_SAMPLES}};
    if (!run_series(exec, samples, &series, failure))
        return false;
    samples->rewrite_us =
        fmax(least_of(&series, LAUNCH_CONTROL) - least_of(&series, LAUNCH_SAMPLE), 0);
    return true;
}

/* Sets `is_slow` if `unseen_us` is so long that the kernel seems to remember the series' input. */
static bool judge(struct execution *exec, struct samples *samples,
                  const struct launch_series *series, double unseen_us, bool *is_slow,
                  struct failure *failure) {
    double factor = exec->context->info.traits.has_own_cores ? SLOWER_ON_GPU : SLOWER_ON_CPU;
    double excess_us = unseen_us - factor * seen_time_us(exec, series) -
                       fmax(samples->floor_us, 10 * exec->timer_info.overhead_us);
    if (excess_us > 0 && isnan(samples->rewrite_us) &&
        !measure_rewrite_cost(exec, samples, failure))
        return false;
    *is_slow = excess_us > 0 && excess_us > factor * samples->rewrite_us;
    return true;
}

static struct launch_series series_of(const struct execution *exec, const struct samples *samples,
                                      size_t first_input, size_t unseen) {
    size_t count = (size_t)exec->job->sampling.repetitions * samples->repeats.apart;
    return (struct launch_series){{[LAUNCH_UNSEEN] = unseen, [LAUNCH_SAMPLE] = count},
                                  .next_input = first_input};
}

static void keep(struct samples *samples, const struct launch_series *series,
                 enum launch_kind kind) {
    samples->times_us = (number_list){series->times_us[kind], series->counts[kind], 0};
    samples->are_on_unseen_inputs = kind == LAUNCH_UNSEEN;
    if (kind == LAUNCH_UNSEEN)
        samples->repeats = (struct repeats){1, 1};
}

/* Samples again, with UNSEEN_SAMPLES launches on unseen inputs. The kernel remembers its input only
 * if all of those launches are slow. */
static bool compare_in_full(struct execution *exec, struct samples *samples, size_t first_input,
                            struct failure *failure) {
    struct launch_series series = series_of(exec, samples, first_input, UNSEEN_SAMPLES);
    bool remembers = exec->job->sampling.is_on_unseen_inputs;
    if (!run_series(exec, samples, &series, failure) ||
        (!remembers &&
         !judge(exec, samples, &series, least_of(&series, LAUNCH_UNSEEN), &remembers, failure)))
        return false;
    keep(samples, &series, remembers ? LAUNCH_UNSEEN : LAUNCH_SAMPLE);
    return true;
}

static bool ask_for(struct execution *exec, enum need need, double time_us, double seen_us,
                    struct failure *failure) {
    exec->measurement->need = need;
    return failure_set(failure, STATUS_WRONG,
                       "it takes %s on an input that it has seen and %s on a new one, and the "
                       "reference fails on further inputs to time it on",
                       units_time(seen_us).text, units_time(time_us).text);
}

/* The second input may simply be more work. The later inputs are like the first, so they decide. */
static bool clear_suspicion(struct execution *exec, struct samples *samples,
                            const struct launch_series *series, size_t first_checked,
                            struct failure *failure) {
    const struct job *job = exec->job;
    double seen_us = seen_time_us(exec, series), slow_us = 0,
           second_us = series->times_us[LAUNCH_UNSEEN][0];
    bool is_slow = false;
    if (first_checked == job_input_count(job) && input_differs(job, SECOND_INPUT) &&
        !judge(exec, samples, series, second_us, &is_slow, failure))
        return false;
    if (is_slow)
        return ask_for(exec, NEED_UNSEEN_INPUT, second_us, seen_us, failure);
    for (size_t input = SECOND_INPUT + 1; input < job_input_count(job); input++) {
        struct launch_series single = {{[LAUNCH_UNSEEN] = 1}, .next_input = input};
        if (!run_series(exec, samples, &single, failure) ||
            !judge(exec, samples, series, least_of(&single, LAUNCH_UNSEEN), &is_slow, failure))
            return false;
        slow_us = is_slow ? least_of(&single, LAUNCH_UNSEEN) : slow_us;
    }
    return !slow_us || ask_for(exec, NEED_UNSEEN_INPUTS, slow_us, seen_us, failure);
}

/* Takes all samples, with one launch on the second input among the first of them. A hopeless case
 * gets only those first ones. */
static bool run_first_series(struct execution *exec, struct samples *samples,
                             struct launch_series *series, struct failure *failure) {
    enum { FIRST_SAMPLES = 2 };
    double hopeless_us = exec->job->sampling.hopeless_us;
    size_t *count = &series->counts[LAUNCH_SAMPLE];
    struct launch_series rest = {0};
    if (hopeless_us && exec->launch_ms * 1e3 > hopeless_us && samples->repeats.apart == 1 &&
        *count > FIRST_SAMPLES)
        rest.counts[LAUNCH_SAMPLE] = *count - FIRST_SAMPLES;
    *count -= rest.counts[LAUNCH_SAMPLE];
    if (!run_series(exec, samples, series, failure) || !return_to_first_input(exec, failure))
        return false;
    if (!rest.counts[LAUNCH_SAMPLE] || least_of(series, LAUNCH_SAMPLE) > hopeless_us)
        return true;
    if (!run_series(exec, samples, &rest, failure))
        return false;
    number_list all = {series->times_us[LAUNCH_SAMPLE], *count, *count};
    for (size_t i = 0; i < rest.counts[LAUNCH_SAMPLE]; i++)
        LIST_ADD(exec->arena, all, rest.times_us[LAUNCH_SAMPLE][i]);
    series->times_us[LAUNCH_SAMPLE] = all.items;
    *count = all.count;
    return true;
}

bool samples_take(struct execution *exec, struct samples *samples, struct failure *failure) {
    const struct job *job = exec->job;
    size_t first_checked = SECOND_INPUT + 1; /* among the further inputs */
    while (first_checked < job_input_count(job) && job_input(job, first_checked).is_only_timed)
        first_checked++;
    struct launch_series series = series_of(exec, samples, SECOND_INPUT, 1);
    if (!run_first_series(exec, samples, &series, failure))
        return false;
    keep(samples, &series, LAUNCH_SAMPLE);
    return (job_input_count(job) - first_checked >= UNSEEN_SAMPLES
                ? compare_in_full(exec, samples, first_checked, failure)
                : clear_suspicion(exec, samples, &series, first_checked, failure)) &&
           return_to_first_input(exec, failure);
}
