#include "worker/trial.h"

#include <math.h>

#include "base/clock.h"
#include "base/units.h"
#include "worker/pipeline.h"

static void add_fact(double *fact, double amount) {
    if (!isnan(amount))
        *fact = isnan(*fact) ? amount : *fact + amount;
}

/* The facts that are reported are those of the first kernel. */
static bool prepare(struct trial *trial, const struct operation *operation,
                    struct memory **memories, struct failure *failure) {
    struct rig *rig = trial->rig;
    const struct job *job = trial->job;
    struct binding binding = {
        .operation = operation, .buffers = job->buffers.items, .memories = memories};
    if (operation->kind != OPERATION_COPY) {
        const struct loaded *loaded =
            rig_load(rig, job->programs.items[operation->program].key, failure);
        if (!loaded || !binary_accepts(&loaded->binary, operation, job->buffers.items, failure))
            return false;
        binding.module = loaded->module;
        binding.binary = &loaded->binary;
        binding.entry = loaded->binary.entry;
    }
    double *facts = trial->measurement->facts, others[FACT_COUNT];
    struct kernel *kernel = rig->driver->prepare(
        rig->device, &binding, isnan(facts[FACT_SHARED_BYTES]) ? facts : others, failure);
    if (kernel)
        LIST_ADD(trial->arena, trial->kernels, kernel);
    return kernel != NULL;
}

/* A setup or a reference may do without the variable. */
static bool set_symbol(struct trial *trial, const struct buffer *buffer, struct memory *memory,
                       struct failure *failure) {
    struct rig *rig = trial->rig;
    bool found = trial->job->output_prefix != NULL;
    if (!rig->driver->set_symbol)
        return found || failure_set(failure, STATUS_SKIPPED,
                                    "%s gives the host no way to fill the variable '%s'",
                                    backends[rig->info.backend].name, buffer->symbol);
    EACH(program, trial->job->programs) {
        const struct loaded *loaded = rig_load(rig, program->key, failure);
        if (!loaded || !rig->driver->set_symbol(rig->device, loaded->module, buffer->symbol, memory,
                                                &found, failure))
            return false;
    }
    return found || failure_set(failure, STATUS_COMPILE_ERROR,
                                "the source has no global variable '%s' for the buffer '%s'",
                                buffer->symbol, buffer->name);
}

/* OpenMP's threads spin between calls. A gang beside them would only wait for its cores and make
 * them wait for theirs, which reads as a busy device. */
static struct gang *gang_beside(const struct rig *rig, const struct job *job) {
    EACH(operation, job->operations)
        if (operation->launch.threads > 1)
            return NULL;
    return rig->gang;
}

bool trial_init(struct trial *trial, struct failure *failure) {
    struct rig *rig = trial->rig;
    trial->gang = gang_beside(rig, trial->job);
    struct memory **memories = arena_new(trial->arena, rig->slots.count, sizeof *memories);
    for (size_t i = 0; i < rig->slots.count; i++) {
        struct slot *slot = rig->slots.items[i];
        memories[i] = slot->memory;
        add_fact(&trial->measurement->facts[FACT_UPLOAD_MS], slot->upload_ms);
        add_fact(&trial->measurement->facts[FACT_DOWNLOAD_MS], slot->download_ms);
        /* Or a kernel could pass on what an earlier case left there. */
        if (slot->buffer.role == ROLE_SCRATCH && !slot_reset(rig, slot, failure))
            return false;
        const struct buffer *buffer = &trial->job->buffers.items[i];
        if (buffer->symbol && !set_symbol(trial, buffer, slot->memory, failure))
            return false;
    }
    EACH(program, trial->job->programs) {
        const struct loaded *loaded = rig_load(rig, program->key, failure);
        if (!loaded)
            return false;
        add_fact(&trial->measurement->facts[FACT_COMPILE_MS], loaded->load_ms);
    }
    EACH(operation, trial->job->operations) {
        if (prepare(trial, operation, memories, failure))
            continue;
        if (trial->job->step_names.count)
            failure_explain(failure, ", in the step '%s'",
                            trial->job->step_names.items[operation->step]);
        return false;
    }
    return true;
}

void trial_release(struct trial *trial) {
    EACH(kernel, trial->kernels)
        trial->rig->driver->discard(trial->rig->device, *kernel);
}

/* Building is compile time, and has that deadline. Nothing else in a launch does. */
bool trial_enqueue(struct trial *trial, size_t operation, unsigned timed_calls,
                   struct failure *failure) {
    struct rig *rig = trial->rig;
    struct kernel *kernel = trial->kernels.items[operation];
    if (!trial->builds || trial->job->operations.items[operation].kind != OPERATION_KERNEL)
        return rig->driver->enqueue(rig->device, kernel, timed_calls, failure);
    if (operation && !rig->driver->wait(rig->device, failure))
        return false;
    beacon_announce(rig->beacon, PHASE_BUILDING, rig->compile_timeout_s);
    int64_t start = clock_ns();
    bool ok = rig->driver->enqueue(rig->device, kernel, timed_calls, failure);
    trial->building_ms += clock_ms_since(start);
    beacon_announce(rig->beacon, PHASE_RUNNING, trial->job->sampling.timeout_s);
    return ok;
}

bool trial_start(struct trial *trial, unsigned timed_calls, struct failure *failure) {
    if (trial->times_steps)
        return pipeline_run_apart(trial, failure);
    if (job_is_pipeline(trial->job))
        return pipeline_run(trial, 0, trial->kernels.count, timed_calls > 0, failure);
    return trial_enqueue(trial, 0, timed_calls, failure);
}

bool trial_run(struct trial *trial, unsigned timed_calls, struct failure *failure) {
    struct rig *rig = trial->rig;
    double timeout_s = trial->job->sampling.timeout_s;
    trial->building_ms = 0;
    trial->builds = !trial->launches++ && rig->info.builds_at_launch;
    trial->rest_is_intact = false;
    beacon_announce(rig->beacon, PHASE_RUNNING, timeout_s);
    int64_t start = clock_ns();
    if (!trial_start(trial, timed_calls, failure))
        return false;
    if (trial->builds)
        add_fact(&trial->measurement->facts[FACT_COMPILE_MS], trial->building_ms);
    if (!rig->driver->wait(rig->device, failure))
        return false;
    /* The supervisor looks only now and then, so it can miss a short deadline. */
    bool is_late = clock_ms_since(start) - trial->building_ms > timeout_s * 1e3;
    beacon_announce(rig->beacon, PHASE_CHECKING, patience_s(rig->compile_timeout_s));
    return !is_late || failure_set(failure, STATUS_TIMEOUT, "the kernel ran past its timeout of %s",
                                   units_time(timeout_s * 1e6).text);
}

bool trial_launch(struct trial *trial, enum cache_mode cache, unsigned timed_calls,
                  struct failure *failure) {
    return trial_reset(trial, cache, failure) && trial_run(trial, timed_calls, failure);
}
