/* A case's counters and energy, from launches of their own that are checked but not timed. */
#include <math.h>

#include "backend/api/perf_events.h"
#include "worker/check.h"
#include "worker/energy.h"
#include "worker/run.h"
#include "worker/sequence.h"

/* As before a sample; and then the device is idle, so that none of it is counted. */
static bool reset(void *job, struct failure *failure) {
    struct trial *trial = job;
    enum cache_mode cache = trial->job->sampling.cache;
    return (cache != CACHE_WARM || trial_launch(trial, cache, 0, failure)) &&
           trial_reset(trial, cache, failure) &&
           trial->rig->driver->wait(trial->rig->device, failure);
}

static bool launch(void *job, struct failure *failure) {
    return trial_run(job, 0, failure);
}

static bool check(void *job, struct failure *failure) {
    return check_launch(job, true, failure);
}

static bool read_counters(struct trial *trial, const struct counter_session *counting,
                          struct failure *failure) {
    const struct rig *rig = trial->rig;
    if (!counting->counters.count)
        return true;
    if (!rig->info.is_gpu)
        return perf_count(counting, failure);
    if (rig->driver->count)
        return rig->driver->count(rig->device, counting, failure);
    counter_session_give_up(counting, "this backend cannot reach a GPU's counters");
    return true;
}

static bool read_energy(struct trial *trial, const struct counter_session *wanted,
                        struct failure *failure) {
    struct energy energy;
    if (wanted->counters.count && !energy_measure(trial, &energy, failure))
        return false;
    EACH(counter, wanted->counters) {
        (*counter)->reading =
            counter_named((*counter)->name) == COUNTER_ENERGY ? energy.joules : energy.watts;
        (*counter)->absence = energy.absence;
    }
    return true;
}

static const char *empty_for(struct trial *trial, const struct counter *counters,
                             const char *absence) {
    string_list names = {0};
    for (size_t i = 0; i < trial->job->observed.count; i++)
        if (isnan(counters[i].reading) && string_equal(counters[i].absence, absence))
            LIST_ADD(trial->arena, names, counters[i].name);
    return arena_format(trial->arena, "%s (%s)", strings_join(trial->arena, names, ", "), absence);
}

static void record(struct trial *trial, const struct counter *counters) {
    struct arena *arena = trial->arena;
    string_list empty = {0};
    for (size_t i = 0; i < trial->job->observed.count; i++) {
        LIST_ADD(arena, trial->measurement->readings, counters[i].reading);
        if (isnan(counters[i].reading))
            strings_add_once(arena, &empty, empty_for(trial, counters, counters[i].absence));
    }
    if (empty.count)
        LIST_ADD(arena, trial->measurement->notes,
                 arena_format(arena, "Empty on %s: %s.", backends[trial->job->backend].name,
                              strings_join(arena, empty, "; ")));
}

bool trial_observe(struct trial *trial, struct failure *failure) {
    struct arena *arena = trial->arena;
    string_list names = trial->job->observed;
    struct counter *counters = arena_new(arena, names.count, sizeof *counters);
    struct counter_session energies = {0},
                           others = {arena, {0},  job_is_pipeline(trial->job), reset, launch,
                                     check, trial};
    for (size_t i = 0; i < names.count; i++) {
        counters[i] = (struct counter){names.items[i], NAN, NULL};
        struct counter_session *kind =
            counter_named(names.items[i]) <= COUNTER_POWER ? &energies : &others;
        LIST_ADD(arena, kind->counters, &counters[i]);
    }
    /* The first launch may load or build the kernel. */
    if (!trial_launch(trial, CACHE_WARM, 0, failure) || !check(trial, failure) ||
        !read_energy(trial, &energies, failure) || !read_counters(trial, &others, failure))
        return false;
    record(trial, counters);
    return true;
}
