#include "worker/measure/observe.h"

#include <math.h>

#include "worker/measure/energy.h"
#include "worker/verify/check.h"

/* Resets as before a sample, and waits, so that the counters include none of that work. */
static bool reset(void *job, struct failure *failure) {
    struct execution *exec = job;
    enum cache_mode cache = exec->job->sampling.cache;
    return (cache != CACHE_WARM || execution_launch(exec, cache, 0, failure)) &&
           execution_reset(exec, cache, failure) && execution_wait(exec, failure);
}

static bool launch(void *job, struct failure *failure) {
    return execution_run(job, 0, failure);
}

static bool check(void *job, struct failure *failure) {
    return check_launch(job, true, failure);
}

static bool read_counters(struct execution *exec, const struct counter_session *counting,
                          struct failure *failure) {
    const struct device_context *context = exec->context;
    return !counting->counters.count ||
           context->driver->count(context_device(context), counting, failure);
}

static bool read_energy(struct execution *exec, const struct counter_session *wanted,
                        struct failure *failure) {
    struct energy energy;
    if (wanted->counters.count && !energy_measure(exec, &energy, failure))
        return false;
    EACH(counter, wanted->counters) {
        (*counter)->reading =
            counter_named((*counter)->name) == COUNTER_ENERGY ? energy.joules : energy.watts;
        (*counter)->absence = energy.absence;
    }
    return true;
}

static const char *empty_for(struct execution *exec, const struct counter *counters,
                             const char *absence) {
    string_list names = {0};
    for (size_t i = 0; i < exec->job->observed.count; i++)
        if (isnan(counters[i].reading) && string_equal(counters[i].absence, absence))
            LIST_ADD(exec->arena, names, counters[i].name);
    return arena_format(exec->arena, "%s (%s)", strings_join(exec->arena, names, ", "), absence);
}

static void record(struct execution *exec, const struct counter *counters) {
    struct arena *arena = exec->arena;
    string_list empty = {0};
    for (size_t i = 0; i < exec->job->observed.count; i++) {
        LIST_ADD(arena, exec->measurement->readings, counters[i].reading);
        if (isnan(counters[i].reading))
            strings_add_once(arena, &empty, empty_for(exec, counters, counters[i].absence));
    }
    if (empty.count)
        LIST_ADD(arena, exec->measurement->notes,
                 arena_format(arena, "Empty on %s: %s.", backends[exec->job->backend]->name,
                              strings_join(arena, empty, "; ")));
}

bool observe_job(struct execution *exec, struct failure *failure) {
    struct arena *arena = exec->arena;
    string_list names = exec->job->observed;
    struct counter *counters = arena_new(arena, names.count, sizeof *counters);
    struct counter_session energies = {0},
                           others = {arena, {0}, job_is_sequence(exec->job), reset, launch,
                                     check, exec};
    for (size_t i = 0; i < names.count; i++) {
        counters[i] = (struct counter){names.items[i], NAN, NULL};
        struct counter_session *kind =
            counter_is_energy(counter_named(names.items[i])) ? &energies : &others;
        LIST_ADD(arena, kind->counters, &counters[i]);
    }
    if (exec->devices.count > 1)
        return failure_set(failure, STATUS_SKIPPED, "counters and energy are read on one device");
    /* The first launch may load or build the kernel. */
    if (!execution_launch(exec, CACHE_WARM, 0, failure) || !check(exec, failure) ||
        !read_energy(exec, &energies, failure) || !read_counters(exec, &others, failure))
        return false;
    record(exec, counters);
    return true;
}
