#include "worker/execution.h"

#include <math.h>

#include "base/clock.h"
#include "base/units.h"
#include "worker/builtin_kernels.h"
#include "worker/check_function.h"
#include "worker/late_writes.h"
#include "worker/sequence.h"

static void add_metric(double *metric, double amount) {
    if (!isnan(amount))
        *metric = isnan(*metric) ? amount : *metric + amount;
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
    struct measurement later = measurement_new(STATUS_OK, NULL);
    double *metrics = trial->measurement->metrics;
    metrics = isnan(metrics[METRIC_SHARED_BYTES]) ? metrics : later.metrics;
    struct prepared_op *kernel = rig->driver->prepare(rig->device, &binding, metrics, failure);
    if (kernel)
        LIST_ADD(trial->arena, trial->kernels, kernel);
    bool is_unknown = operation->kind == OPERATION_CALL;
    trial->shared_bytes = fmax(trial->shared_bytes, is_unknown ? 1 : metrics[METRIC_SHARED_BYTES]);
    trial->has_private_memory |= metrics[METRIC_LOCAL_BYTES] != 0;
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
static struct thread_pool *gang_beside(const struct rig *rig, const struct job *job) {
    EACH(operation, job->operations)
        if (operation->launch.threads > 1)
            return NULL;
    return rig->pool;
}

static bool bind(struct trial *trial, struct failure *failure) {
    struct rig *rig = trial->rig;
    struct memory **memories = arena_new(trial->arena, rig->slots.count, sizeof *memories);
    for (size_t i = 0; i < rig->slots.count; i++) {
        const struct buffer *buffer = &trial->job->buffers.items[i];
        memories[i] = rig->slots.items[i]->memory;
        if (buffer->symbol && !set_symbol(trial, buffer, memories[i], failure))
            return false;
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

static void discard_kernels(struct trial *trial) {
    while (trial->kernels.count)
        trial->rig->driver->discard(trial->rig->device,
                                    trial->kernels.items[--trial->kernels.count]);
}

static bool load_programs(struct trial *trial, struct failure *failure) {
    uint64_t code = 0;
    EACH(program, trial->job->programs) {
        const struct loaded *loaded = rig_load(trial->rig, program->key, failure);
        if (!loaded)
            return false;
        add_metric(&trial->measurement->metrics[METRIC_COMPILE_MS], loaded->load_ms);
        code = hash_number(code, loaded->binary.code_hash);
    }
    trial->measurement->metrics[METRIC_CODE] = metric_of_hash(code);
    return true;
}

bool trial_init(struct trial *trial, struct failure *failure) {
    struct rig *rig = trial->rig;
    trial->pool = gang_beside(rig, trial->job);
    if (!trial_load_input(trial, FIRST_INPUT, 0, false, failure))
        return false;
    EACH(slot, rig->slots) {
        add_metric(&trial->measurement->metrics[METRIC_UPLOAD_MS], (*slot)->now->upload_ms);
        add_metric(&trial->measurement->metrics[METRIC_DOWNLOAD_MS], (*slot)->now->download_ms);
        (*slot)->poison_miss = SIZE_MAX;
        /* Or a kernel could pass on what an earlier case left there. */
        if ((*slot)->buffer.role == ROLE_SCRATCH && !slot_reset(rig, *slot, 0, failure))
            return false;
    }
    /* Threads that start as the code loads are the job's. Those that `bind` starts are OpenMP's. */
    size_t before_loading = late_writes_count_threads(trial);
    if (!load_programs(trial, failure))
        return false;
    size_t before_binding = late_writes_count_threads(trial);
    if (!bind(trial, failure))
        return false;
    trial->own_threads = before_loading + late_writes_count_threads(trial) - before_binding;
    return !trial->job->check || (trial->check = check_function_new(trial, failure));
}

void trial_release(struct trial *trial) {
    discard_kernels(trial);
    check_function_free(trial->check);
}

bool trial_rebind(struct trial *trial, struct failure *failure) {
    bool holds_copies = false;
    EACH(buffer, trial->job->buffers)
        holds_copies |= buffer->symbol || buffer->placement == PLACEMENT_CONSTANT;
    if (!holds_copies || !trial->kernels.count)
        return true;
    discard_kernels(trial);
    return bind(trial, failure);
}

/* What a kernel finds in memory of its own is what the last one left, which is often right. */
static bool poison_private_memory(struct trial *trial, size_t operation, struct failure *failure) {
    const struct operation *next = &trial->job->operations.items[operation];
    struct rig *rig = trial->rig;
    if (!trial->private_word || next->kind == OPERATION_COPY)
        return true;
    if (rig->driver->poison_stacks)
        rig->driver->poison_stacks(rig->device, *trial->private_word);
    return !rig->assist ||
           assist_poison(rig, next->stream, *trial->private_word, (size_t)trial->shared_bytes,
                         trial->has_private_memory, failure);
}

/* Building is compile time, and has that deadline. Nothing else in a launch does. */
bool trial_enqueue(struct trial *trial, size_t operation, unsigned timed_calls,
                   struct failure *failure) {
    struct rig *rig = trial->rig;
    struct prepared_op *kernel = trial->kernels.items[operation];
    if (operation && !poison_private_memory(trial, operation, failure))
        return false;
    if (!trial->builds || trial->job->operations.items[operation].kind != OPERATION_KERNEL)
        return rig->driver->enqueue(rig->device, kernel, timed_calls, failure);
    if (operation && !rig->driver->wait(rig->device, failure))
        return false;
    heartbeat_announce(rig->heartbeat, PHASE_BUILDING, rig->compile_timeout_s);
    int64_t start = clock_ns();
    bool ok = rig->driver->enqueue(rig->device, kernel, timed_calls, failure);
    trial->building_ms += clock_ms_since(start);
    heartbeat_announce(rig->heartbeat, PHASE_RUNNING, trial->job->sampling.timeout_s);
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
    /* Before the deadline starts, since ksweep's kernels may have to be built for it. */
    if (!poison_private_memory(trial, 0, failure))
        return false;
    heartbeat_announce(rig->heartbeat, PHASE_RUNNING, timeout_s);
    int64_t start = clock_ns();
    if (!trial_start(trial, timed_calls, failure))
        return false;
    if (trial->builds)
        add_metric(&trial->measurement->metrics[METRIC_COMPILE_MS], trial->building_ms);
    if (!rig->driver->wait(rig->device, failure))
        return false;
    trial->launch_ms = clock_ms_since(start) - trial->building_ms;
    /* The supervisor looks only now and then, so it can miss a short deadline. */
    bool is_late = trial->launch_ms > timeout_s * 1e3;
    heartbeat_announce(rig->heartbeat, PHASE_CHECKING, internal_timeout_s(rig->compile_timeout_s));
    return !is_late || failure_set(failure, STATUS_TIMEOUT, "the kernel ran past its timeout of %s",
                                   units_time(timeout_s * 1e6).text);
}

bool trial_launch_filled(struct trial *trial, uint32_t word, struct failure *failure) {
    trial->private_word = &word;
    bool ok = trial_launch(trial, CACHE_WARM, 0, failure);
    trial->private_word = NULL;
    return ok;
}

bool trial_launch(struct trial *trial, enum cache_mode cache, unsigned timed_calls,
                  struct failure *failure) {
    return trial_reset(trial, cache, failure) && trial_run(trial, timed_calls, failure);
}
