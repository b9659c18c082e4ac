#include "worker/trial.h"

#include <math.h>

#include "base/clock.h"
#include "base/units.h"
#include "worker/evict.h"

static void add_fact(double *fact, double amount) {
    if (!isnan(amount))
        *fact = isnan(*fact) ? amount : *fact + amount;
}

static bool prepare(struct trial *trial, const struct operation *operation,
                    struct memory **memories, struct failure *failure) {
    struct rig *rig = trial->rig;
    const struct loaded *loaded = rig_load(rig, operation->program_key, failure);
    if (!loaded || !binary_accepts(&loaded->binary, operation, trial->job->buffers.items, failure))
        return false;
    add_fact(&trial->measurement->facts[FACT_COMPILE_MS], loaded->load_ms);
    struct binding binding = {loaded->module,
                              &loaded->binary,
                              loaded->binary.entry,
                              operation,
                              trial->job->buffers.items,
                              memories,
                              .includes_guards = false};
    struct kernel *kernel =
        rig->driver->prepare(rig->device, &binding, trial->measurement->facts, failure);
    if (kernel)
        LIST_ADD(trial->arena, trial->kernels, kernel);
    return kernel != NULL;
}

bool trial_init(struct trial *trial, struct failure *failure) {
    struct rig *rig = trial->rig;
    struct memory **memories = arena_new(trial->arena, rig->slots.count, sizeof *memories);
    for (size_t i = 0; i < rig->slots.count; i++) {
        struct slot *slot = rig->slots.items[i];
        memories[i] = slot->memory;
        add_fact(&trial->measurement->facts[FACT_UPLOAD_MS], slot->upload_ms);
        add_fact(&trial->measurement->facts[FACT_DOWNLOAD_MS], slot->download_ms);
        /* Or a kernel could pass on what an earlier case left there. */
        if (slot->buffer.role == ROLE_SCRATCH && !slot_reset(rig, slot, failure))
            return false;
    }
    EACH(operation, trial->job->operations)
        if (!prepare(trial, operation, memories, failure))
            return false;
    return true;
}

void trial_release(struct trial *trial) {
    EACH(kernel, trial->kernels)
        trial->rig->driver->discard(trial->rig->device, *kernel);
}

bool trial_launch(struct trial *trial, enum cache_mode cache, unsigned timed_calls,
                  struct failure *failure) {
    struct rig *rig = trial->rig;
    double timeout_s = trial->job->sampling.timeout_s;
    EACH(slot, rig->slots)
        if (((*slot)->buffer.role == ROLE_OUT || slot_needs_restoring(*slot)) &&
            !slot_reset(rig, *slot, failure))
            return false;
    if (!evict_cache(rig, cache, failure))
        return false;
    bool builds = !trial->launches++ && rig->info.builds_at_launch;
    trial->rest_is_intact = false;
    beacon_announce(rig->beacon, builds ? PHASE_BUILDING : PHASE_RUNNING,
                    builds ? rig->compile_timeout_s : timeout_s);
    int64_t start = clock_ns();
    EACH(kernel, trial->kernels)
        if (!rig->driver->enqueue(rig->device, *kernel, timed_calls, failure))
            return false;
    if (builds) {
        add_fact(&trial->measurement->facts[FACT_COMPILE_MS], clock_ms_since(start));
        beacon_announce(rig->beacon, PHASE_RUNNING, timeout_s);
        start = clock_ns();
    }
    if (!rig->driver->wait(rig->device, failure))
        return false;
    /* The supervisor looks only now and then, so it can miss a short deadline. */
    bool is_late = clock_ms_since(start) > timeout_s * 1e3;
    beacon_announce(rig->beacon, PHASE_CHECKING, patience_s(rig->compile_timeout_s));
    return !is_late || failure_set(failure, STATUS_TIMEOUT, "the kernel ran past its timeout of %s",
                                   units_time(timeout_s * 1e6).text);
}
