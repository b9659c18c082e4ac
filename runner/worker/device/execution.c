#include "worker/device/execution.h"

#include <math.h>
#include <sys/stat.h>

#include "backend/api/monitor.h"
#include "base/clock.h"
#include "base/units.h"
#include "worker/device/evict.h"
#include "worker/device/reset.h"
#include "worker/device/sequence.h"

static void add_metric(double *metric, double amount) {
    if (!isnan(amount))
        *metric = isnan(*metric) ? amount : *metric + amount;
}

/* A driver compiles a shader as it prepares the launch, so that has the compile's deadline. */
static struct prepared_op *prepare_in_time(struct device_context *context,
                                           const struct op_binding *binding, double *metrics,
                                           struct failure *failure) {
    bool compiles = binding->binary && binding->binary->has_bindings;
    enum phase phase = context->heartbeat->phase;
    if (compiles)
        heartbeat_announce(context->heartbeat, PHASE_COMPILING, context->compile_timeout_s);
    struct prepared_op *op =
        context->driver->prepare(context_device(context), binding, metrics, failure);
    if (compiles)
        heartbeat_announce(context->heartbeat, phase,
                           internal_timeout_s(context->compile_timeout_s));
    return op;
}

/* Only the first kernel's metrics, such as its registers, are reported. */
static bool prepare(struct execution *exec, const struct operation *operation,
                    struct memory **memories, struct failure *failure) {
    struct device_context *context = exec->devices.items[operation->device];
    const struct job *job = exec->job;
    struct op_binding binding = {.operation = operation,
                                 .buffers = job->buffers.items,
                                 .memories = memories,
                                 .starts_cold = job->sampling.repetitions &&
                                                job->sampling.cache != CACHE_WARM &&
                                                !job_is_sequence(job)};
    if (operation->kind != OPERATION_COPY) {
        const struct loaded_program *loaded =
            context_load(context, job->programs.items[operation->program].key, failure);
        if (!loaded || !binary_accepts(&loaded->binary, operation, job->buffers.items, failure))
            return false;
        binding.operation = binary_operation(&loaded->binary, operation, exec->arena);
        const struct launch *launch = &binding.operation->launch;
        if (binding.operation != operation &&
            !device_admits_launch(&context->info, launch, (double)launch->shared_bytes, failure))
            return false;
        binding.module = loaded->module;
        binding.binary = &loaded->binary;
        binding.entry = loaded->binary.entry;
    }
    struct measurement later = measurement_new(STATUS_OK, NULL);
    double *metrics = exec->measurement->metrics;
    metrics = isnan(metrics[METRIC_SHARED_BYTES]) ? metrics : later.metrics;
    struct prepared_op *op = prepare_in_time(context, &binding, metrics, failure);
    add_metric(&exec->pipeline_ms, metrics[METRIC_PIPELINE_MS]);
    if (op)
        LIST_ADD(exec->arena, exec->ops, op);
    bool is_unknown = operation->kind == OPERATION_CALL;
    exec->shared_bytes = fmax(exec->shared_bytes, is_unknown ? 1 : metrics[METRIC_SHARED_BYTES]);
    exec->has_private_memory |= metrics[METRIC_LOCAL_BYTES] != 0;
    return op != NULL;
}

/* Copies a buffer to the source's variable. A setup or a reference need not have the variable. */
static bool set_symbol(struct execution *exec, const struct buffer *buffer, struct memory *memory,
                       struct failure *failure) {
    struct device_context *context = exec->devices.items[buffer->device];
    bool found = exec->job->output_prefix != NULL;
    if (!context->driver->set_symbol)
        return found || failure_set(failure, STATUS_SKIPPED,
                                    "%s gives the host no way to fill the variable '%s'",
                                    backends[context->info.backend]->name, buffer->symbol);
    EACH(program, exec->job->programs) {
        const struct loaded_program *loaded = context_load(context, program->key, failure);
        if (!loaded || !context->driver->set_symbol(context_device(context), loaded->module,
                                                    buffer->symbol, memory, &found, failure))
            return false;
    }
    return found || symbol_is_missing(buffer, failure);
}

/* OpenMP's threads spin between calls. The pool's threads would compete with them for cores, which
 * looks like a busy device. */
static struct thread_pool *pool_for_job(const struct device_context *context,
                                        const struct job *job) {
    EACH(operation, job->operations)
        if (operation->launch.threads > 1 && !operation->launch.shares_cores)
            return NULL;
    return context->pool;
}

static bool bind(struct execution *exec, struct failure *failure) {
    struct device_context *context = exec->context;
    struct memory **memories = arena_new(exec->arena, context->buffers.count, sizeof *memories);
    for (size_t i = 0; i < context->buffers.count; i++) {
        const struct buffer *buffer = &exec->job->buffers.items[i];
        memories[i] = context->buffers.items[i]->memory;
        exec->has_images |= buffer->image.channels > 0;
        if (buffer->symbol && !set_symbol(exec, buffer, memories[i], failure))
            return false;
    }
    EACH(operation, exec->job->operations) {
        if (prepare(exec, operation, memories, failure))
            continue;
        if (exec->job->step_names.count)
            failure_explain(failure, ", in the step '%s'",
                            exec->job->step_names.items[operation->step]);
        return false;
    }
    return true;
}

void execution_release(struct execution *exec) {
    if (exec->graph)
        exec->context->driver->discard(context_device(exec->context), exec->graph);
    exec->graph = NULL;
    while (exec->ops.count) {
        const struct operation *operation = &exec->job->operations.items[--exec->ops.count];
        const struct device_context *context = exec->devices.items[operation->device];
        context->driver->discard(context_device(context), exec->ops.items[exec->ops.count]);
    }
}

bool job_runs_host_code(const struct job *job) {
    return backends[job->backend]->kernels_are_host_code || job_has_calls(job);
}

size_t execution_count_threads(const struct execution *exec) {
    enum { OTHER_LINKS = 2 }; /* a folder has a link for each folder in it, and two more */
    struct stat tasks;
    if (exec->context->info.traits.has_own_cores || exec->context->info.is_sanitized ||
        !job_runs_host_code(exec->job) || stat("/proc/self/task", &tasks) != 0)
        return 0;
    return tasks.st_nlink - OTHER_LINKS - thread_pool_thread_count(exec->context->pool);
}

static bool load_programs(struct execution *exec, struct failure *failure) {
    uint64_t code = 0;
    EACH(program, exec->job->programs) {
        const struct loaded_program *loaded = context_load(exec->context, program->key, failure);
        if (!loaded)
            return false;
        add_metric(&exec->measurement->metrics[METRIC_COMPILE_MS], loaded->load_ms);
        code = hash_number(code, loaded->binary.code_hash);
    }
    exec->measurement->metrics[METRIC_CODE] = metric_of_hash(code);
    return true;
}

bool execution_init(struct execution *exec, struct failure *failure) {
    struct device_context *context = exec->context;
    exec->pool = pool_for_job(context, exec->job);
    exec->devices = (context_list){context->group.items, exec->job->device_count, 0};
    for (size_t i = 1; i < exec->devices.count; i++) /* the first device's clock times them all */
        if (!context->driver->start_timing(context_device(exec->devices.items[i]), TIMER_HOST,
                                           &(struct timer_info){0}, failure))
            return false;
    if (!execution_load_input(exec, FIRST_INPUT, 0, false, failure))
        return false;
    EACH(buffer, context->buffers) {
        add_metric(&exec->measurement->metrics[METRIC_UPLOAD_MS], (*buffer)->current->upload_ms);
        add_metric(&exec->measurement->metrics[METRIC_DOWNLOAD_MS],
                   (*buffer)->current->download_ms);
        (*buffer)->poison_miss = SIZE_MAX;
        /* Otherwise a kernel could pass with what an earlier case left in the scratch buffer. */
        if ((*buffer)->info.role == ROLE_SCRATCH && !device_buffer_reset(*buffer, 0, failure))
            return false;
    }
    /* Threads that start as the code loads are the job's. Those that `bind` starts are OpenMP's. */
    size_t before_loading = execution_count_threads(exec);
    if (!load_programs(exec, failure))
        return false;
    size_t before_binding = execution_count_threads(exec);
    exec->pipeline_ms = NAN;
    if (!bind(exec, failure))
        return false;
    exec->measurement->metrics[METRIC_PIPELINE_MS] = exec->pipeline_ms;
    add_metric(&exec->measurement->metrics[METRIC_COMPILE_MS], exec->pipeline_ms);
    exec->own_threads = before_loading + execution_count_threads(exec) - before_binding;
    return true;
}

/* Prepares the operations again, if they hold copies of an input. */
static bool rebind(struct execution *exec, struct failure *failure) {
    bool holds_copies = false;
    EACH(buffer, exec->job->buffers)
        holds_copies |= buffer->symbol || buffer->placement == PLACEMENT_CONSTANT;
    if (!holds_copies || !exec->ops.count)
        return true;
    execution_release(exec);
    return bind(exec, failure);
}

bool execution_wait(const struct execution *exec, struct failure *failure) {
    EACH(context, exec->devices)
        if (!context_wait(*context, failure))
            return false;
    return true;
}

bool execution_run(struct execution *exec, unsigned timed_calls, struct failure *failure) {
    struct device_context *context = exec->context;
    double timeout_s = exec->job->sampling.timeout_s;
    exec->building_ms = 0;
    exec->builds = !exec->launches++ && context->info.builds_at_launch;
    exec->inputs_and_guards_ok = false;
    /* Before the deadline starts, since ksweep's kernels may have to be built for it. */
    if (!sequence_poison(exec, 0, failure))
        return false;
    heartbeat_announce(context->heartbeat, PHASE_RUNNING, timeout_s);
    int64_t start = clock_ns();
    if (!sequence_start(exec, timed_calls, failure))
        return false;
    if (exec->builds)
        add_metric(&exec->measurement->metrics[METRIC_COMPILE_MS], exec->building_ms);
    if (!execution_wait(exec, failure))
        return false;
    exec->launch_ms = clock_ms_since(start) - exec->building_ms;
    /* The supervisor looks only now and then, so it can miss a short deadline. */
    bool is_late = exec->launch_ms > timeout_s * 1e3;
    context_announce_checking(context);
    if (is_late)
        return failure_set(failure, STATUS_TIMEOUT, "the kernel ran past its timeout of %s",
                           units_time(timeout_s * 1e6).text);
    return sequence_copy_images(exec, IMAGE_COPY_TO_BUFFER, failure);
}

bool execution_collect(struct execution *exec, double *times_us, size_t count,
                       struct failure *failure) {
    const struct device_context *context = exec->context;
    return context->driver->collect(context_device(context), times_us, count, &exec->timer_info,
                                    failure);
}

bool execution_launch_filled(struct execution *exec, uint32_t word, struct failure *failure) {
    exec->private_word = &word;
    bool ok = execution_launch(exec, CACHE_WARM, 0, failure);
    exec->private_word = NULL;
    return ok;
}

bool execution_launch(struct execution *exec, enum cache_mode cache, unsigned timed_calls,
                      struct failure *failure) {
    if (cache != CACHE_WARM || !timed_calls) /* or else the launch before has warmed the cache */
        EACH(context, exec->devices)
            monitor_hold_clock((*context)->monitor);
    return execution_reset(exec, cache, failure) && execution_run(exec, timed_calls, failure);
}

bool execution_reset(struct execution *exec, enum cache_mode cache, struct failure *failure) {
    if (!reset_outputs(exec, cache, failure) ||
        !sequence_copy_images(exec, IMAGE_COPY_TO_IMAGE, failure))
        return false;
    EACH(context, exec->devices)
        if (!evict_cache(*context, cache, failure))
            return false;
    return true;
}

bool execution_load_input(struct execution *exec, size_t input, unsigned guard_pattern,
                          bool rewrites, struct failure *failure) {
    exec->input = exec->context->heartbeat->input = input;
    exec->guard_pattern = guard_pattern;
    return reset_inputs(exec, rewrites, failure) && rebind(exec, failure);
}
