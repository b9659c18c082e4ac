#include "worker/device/execution.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/units.h"
#include "host/cache_lines.h"
#include "worker/device/builtin_kernels.h"
#include "worker/device/evict.h"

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
    struct prepared_op *op = context->driver->prepare(context->device, binding, metrics, failure);
    if (compiles)
        heartbeat_announce(context->heartbeat, phase,
                           internal_timeout_s(context->compile_timeout_s));
    return op;
}

/* Only the first kernel's metrics, such as its registers, are reported. */
static bool prepare(struct execution *exec, const struct operation *operation,
                    struct memory **memories, struct failure *failure) {
    struct device_context *context = exec->context;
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
    struct device_context *context = exec->context;
    bool found = exec->job->output_prefix != NULL;
    if (!context->driver->set_symbol)
        return found || failure_set(failure, STATUS_SKIPPED,
                                    "%s gives the host no way to fill the variable '%s'",
                                    backends[context->info.backend]->name, buffer->symbol);
    EACH(program, exec->job->programs) {
        const struct loaded_program *loaded = context_load(context, program->key, failure);
        if (!loaded || !context->driver->set_symbol(context->device, loaded->module, buffer->symbol,
                                                    memory, &found, failure))
            return false;
    }
    return found || symbol_is_missing(buffer, failure);
}

/* OpenMP's threads spin between calls. The pool's threads would compete with them for cores, which
 * looks like a busy device. */
static struct thread_pool *pool_for_job(const struct device_context *context,
                                        const struct job *job) {
    EACH(operation, job->operations)
        if (operation->launch.threads > 1)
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
        exec->context->driver->discard(exec->context->device, exec->graph);
    exec->graph = NULL;
    while (exec->ops.count)
        exec->context->driver->discard(exec->context->device, exec->ops.items[--exec->ops.count]);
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

/* Without poison, stacks and shared memory hold the last kernel's values, which are often right. */
static bool poison_private_memory(struct execution *exec, size_t operation,
                                  struct failure *failure) {
    const struct operation *next = &exec->job->operations.items[operation];
    struct device_context *context = exec->context;
    if (!exec->private_word || next->kind == OPERATION_COPY)
        return true;
    if (context->driver->poison_stacks)
        context->driver->poison_stacks(context->device, *exec->private_word);
    return !context->builtin_kernels ||
           builtin_launch_poison(context, next->stream, *exec->private_word,
                                 (size_t)exec->shared_bytes, exec->has_private_memory, failure);
}

/* Copies each buffer that has an image: into it, or back if the image has the result. */
static bool copy_images(const struct execution *exec, enum image_copy direction,
                        struct failure *failure) {
    struct device_context *context = exec->context;
    for (size_t i = 0; i < context->buffers.count; i++) {
        struct image_format image = exec->job->buffers.items[i].image;
        if ((direction == IMAGE_COPY_TO_IMAGE ? image.channels > 0 : image.has_result) &&
            !(context->driver->copy_image(context->device, context->buffers.items[i]->memory,
                                          direction, 0, failure) &&
              context_wait(context, failure)))
            return false;
    }
    return true;
}

/* An operation may need a buffer in one form, after an earlier operation wrote to the other. */
static bool copy_images_for(const struct execution *exec, const struct operation *operation,
                            struct failure *failure) {
    struct device_context *context = exec->context;
    EACH_LEAF(argument, operation->arguments)
        if (argument->image_copy &&
            !context->driver->copy_image(context->device,
                                         context->buffers.items[argument->buffer]->memory,
                                         argument->image_copy, operation->stream, failure))
            return false;
    return true;
}

/* Starts one operation. If the device builds the kernel now, that counts as compile time and has
 * the compile's deadline. */
static bool enqueue(struct execution *exec, size_t operation, unsigned timed_calls,
                    struct failure *failure) {
    struct device_context *context = exec->context;
    struct prepared_op *op = exec->ops.items[operation];
    if (operation && !poison_private_memory(exec, operation, failure))
        return false;
    if (!exec->builds || exec->job->operations.items[operation].kind != OPERATION_KERNEL)
        return context->driver->enqueue(context->device, op, timed_calls, failure);
    if (operation && !context_wait(context, failure))
        return false;
    heartbeat_announce(context->heartbeat, PHASE_BUILDING, context->compile_timeout_s);
    int64_t start = clock_ns();
    bool ok = context->driver->enqueue(context->device, op, timed_calls, failure);
    exec->building_ms += clock_ms_since(start);
    heartbeat_announce(context->heartbeat, PHASE_RUNNING, exec->job->sampling.timeout_s);
    return ok;
}

/* Makes stream 0 wait for the others. `forked` has a bit for each stream that has branched off. */
static bool join(struct device_context *context, uint64_t *forked, struct failure *failure) {
    for (unsigned stream = 1; *forked; stream++) {
        if ((*forked >> stream & 1) && !context->driver->order(context->device, 0, stream, failure))
            return false;
        *forked &= ~((uint64_t)1 << stream);
    }
    return true;
}

static bool fork_off(struct device_context *context, unsigned stream, uint64_t *forked,
                     struct failure *failure) {
    bool is_new = !(*forked >> stream & 1);
    *forked |= (uint64_t)1 << stream;
    return !is_new || context->driver->order(context->device, stream, 0, failure);
}

/* Starts the operations from `first` up to `end`, each on its stream. Stream 0 then waits for all.
 */
static bool sequence_start(struct execution *exec, size_t first, size_t end,
                           struct failure *failure) {
    struct device_context *context = exec->context;
    uint64_t forked = 0;
    for (size_t i = first; i < end; i++) {
        const struct operation *operation = &exec->job->operations.items[i];
        if (!(operation->stream ? fork_off(context, operation->stream, &forked, failure)
                                : join(context, &forked, failure)) ||
            (exec->has_images && !exec->times_steps &&
             !copy_images_for(exec, operation, failure)) ||
            (operation->waits && i > first && !context_wait(context, failure)) ||
            !enqueue(exec, i, 0, failure) ||
            (operation->waits && i + 1 < end && !context_wait(context, failure)))
            return false;
    }
    return join(context, &forked, failure);
}

/* Runs those operations and waits. With `is_timed`, they give one time. */
static bool sequence_run(struct execution *exec, size_t first, size_t end, bool is_timed,
                         struct failure *failure) {
    const struct device_context *context = exec->context;
    return context->driver->begin_span(context->device, is_timed, failure) &&
           sequence_start(exec, first, end, failure) &&
           context->driver->end_span(context->device, is_timed, failure);
}

/* Runs each operation alone, so that each gives a time. */
static bool sequence_run_apart(struct execution *exec, struct failure *failure) {
    struct device_context *context = exec->context;
    for (size_t i = 0; i < exec->ops.count; i++) {
        const struct operation *operation = &exec->job->operations.items[i];
        if (!copy_images_for(exec, operation, failure) || !context_wait(context, failure) ||
            !(operation->kind == OPERATION_KERNEL
                  ? context->driver->enqueue(context->device, exec->ops.items[i], 1, failure)
                  : sequence_run(exec, i, i + 1, true, failure)))
            return false;
    }
    return context_wait(context, failure);
}

static bool capture_graph(struct execution *exec, struct failure *failure) {
    const struct device_context *context = exec->context;
    if (!context->driver->begin_graph(context->device, failure))
        return false;
    struct failure later;
    bool ok = sequence_start(exec, 0, exec->ops.count, failure);
    exec->graph = context->driver->end_graph(context->device, ok ? failure : &later);
    return ok && exec->graph;
}

static bool graph_run(struct execution *exec, bool is_timed, struct failure *failure) {
    const struct device_context *context = exec->context;
    return (exec->graph || capture_graph(exec, failure)) &&
           context->driver->begin_span(context->device, is_timed, failure) &&
           context->driver->enqueue(context->device, exec->graph, 0, failure) &&
           context->driver->end_span(context->device, is_timed, failure);
}

bool execution_start(struct execution *exec, unsigned timed_calls, struct failure *failure) {
    if (exec->times_steps)
        return sequence_run_apart(exec, failure);
    /* Libraries set themselves up in the first launch, and poison must go between operations. */
    if (exec->job->is_graph && exec->launches > 1 && !exec->private_word)
        return graph_run(exec, timed_calls > 0, failure);
    if (job_is_sequence(exec->job))
        return sequence_run(exec, 0, exec->ops.count, timed_calls > 0, failure);
    return enqueue(exec, 0, timed_calls, failure);
}

bool execution_run(struct execution *exec, unsigned timed_calls, struct failure *failure) {
    struct device_context *context = exec->context;
    double timeout_s = exec->job->sampling.timeout_s;
    exec->building_ms = 0;
    exec->builds = !exec->launches++ && context->info.builds_at_launch;
    exec->inputs_and_guards_ok = false;
    /* Before the deadline starts, since ksweep's kernels may have to be built for it. */
    if (!poison_private_memory(exec, 0, failure))
        return false;
    heartbeat_announce(context->heartbeat, PHASE_RUNNING, timeout_s);
    int64_t start = clock_ns();
    if (!execution_start(exec, timed_calls, failure))
        return false;
    if (exec->builds)
        add_metric(&exec->measurement->metrics[METRIC_COMPILE_MS], exec->building_ms);
    if (!context_wait(context, failure))
        return false;
    exec->launch_ms = clock_ms_since(start) - exec->building_ms;
    /* The supervisor looks only now and then, so it can miss a short deadline. */
    bool is_late = exec->launch_ms > timeout_s * 1e3;
    context_announce_checking(context);
    if (is_late)
        return failure_set(failure, STATUS_TIMEOUT, "the kernel ran past its timeout of %s",
                           units_time(timeout_s * 1e6).text);
    return copy_images(exec, IMAGE_COPY_TO_BUFFER, failure);
}

bool execution_collect(struct execution *exec, double *times_us, size_t count,
                       struct failure *failure) {
    const struct device_context *context = exec->context;
    return context->driver->collect(context->device, times_us, count, &exec->timer_info, failure);
}

bool execution_launch_filled(struct execution *exec, uint32_t word, struct failure *failure) {
    exec->private_word = &word;
    bool ok = execution_launch(exec, CACHE_WARM, 0, failure);
    exec->private_word = NULL;
    return ok;
}

bool execution_launch(struct execution *exec, enum cache_mode cache, unsigned timed_calls,
                      struct failure *failure) {
    return execution_reset(exec, cache, failure) && execution_run(exec, timed_calls, failure);
}

/* A reset on the host takes as long as many kernels do. So it is one parallel loop over the cache
 * lines of all buffers. */
struct host_reset {
    const struct device_context *context;
    bool flushes;
};

static bool is_reset(const struct device_buffer *buffer) {
    return buffer->info.role == ROLE_OUT || buffer->current->is_restored;
}

static size_t count_lines(const struct host_reset *reset, const struct device_buffer *buffer) {
    bool has_work = reset->flushes || is_reset(buffer);
    return has_work ? round_up(buffer->memory->size, LINE_BYTES) / LINE_BYTES : 0;
}

static void reset_range(const struct device_buffer *buffer, size_t offset, size_t size,
                        bool flushes) {
    unsigned char *to = buffer->memory->host + buffer->memory->front + offset;
    const unsigned char *initial = buffer->initial ? buffer->initial->memory.host + offset : NULL;
    if (is_reset(buffer) && initial && flushes)
        cache_lines_copy(to, initial, size);
    else if (is_reset(buffer) && initial)
        memcpy(to, initial, size);
    else if (is_reset(buffer) && flushes)
        cache_lines_fill(to, buffer->filler, size);
    else if (is_reset(buffer))
        memset(to, buffer->filler, size);
    if (flushes)
        cache_lines_flush(to, size);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static void reset_part(void *argument, size_t part, size_t start, size_t end) {
    (void)part;
    const struct host_reset *reset = argument;
    EACH(buffer, reset->context->buffers) {
        size_t lines = count_lines(reset, *buffer), offset = start * LINE_BYTES;
        if (start < least(end, lines))
            reset_range(*buffer, offset, least(end * LINE_BYTES, (*buffer)->memory->size) - offset,
                        reset->flushes);
        start -= least(start, lines);
        end -= least(end, lines);
    }
}

/* Other threads would draw a warm case's lines into the caches of other cores. */
static struct thread_pool *pool_for_writing(const struct execution *exec) {
    return exec->job->sampling.cache == CACHE_WARM ? NULL : exec->pool;
}

static void reset_on_host(const struct execution *exec, enum cache_mode cache) {
    struct host_reset reset = {exec->context, cache != CACHE_WARM};
    size_t lines = 0;
    EACH(buffer, exec->context->buffers) {
        device_buffer_choose_reset(*buffer, exec->pattern);
        lines += count_lines(&reset, *buffer);
    }
    thread_pool_for(pool_for_writing(exec), lines, LINE_BYTES, reset_part, &reset);
}

static bool reset_on_device(const struct execution *exec, struct failure *failure) {
    EACH(buffer, exec->context->buffers)
        if (is_reset(*buffer) && !device_buffer_reset(*buffer, exec->pattern, failure))
            return false;
    return true;
}

bool execution_reset(struct execution *exec, enum cache_mode cache, struct failure *failure) {
    if (!exec->context->info.traits.has_own_memory)
        reset_on_host(exec, cache);
    else if (!reset_on_device(exec, failure))
        return false;
    return copy_images(exec, IMAGE_COPY_TO_IMAGE, failure) &&
           evict_cache(exec->context, cache, failure);
}

static void load_part(void *argument, size_t part, size_t start, size_t end) {
    (void)part;
    const struct device_buffer *buffer = argument;
    memcpy(buffer->memory->host + buffer->memory->front + start,
           buffer_data_initial(buffer->current) + start, end - start);
}

bool execution_load_input(struct execution *exec, size_t input, unsigned guard_pattern,
                          bool rewrites, struct failure *failure) {
    struct device_context *context = exec->context;
    exec->input = context->heartbeat->input = input;
    exec->guard_pattern = guard_pattern;
    EACH(each, context->buffers) {
        struct device_buffer *buffer = *each;
        bool loads = buffer->info.role == ROLE_IN &&
                     (rewrites || buffer->current != buffer->of_input.items[input]);
        buffer->current = buffer->of_input.items[input];
        if (loads && buffer->memory->host)
            thread_pool_for(pool_for_writing(exec), buffer->memory->size, 2, load_part, buffer);
        else if (loads && !device_buffer_reset(buffer, 0, failure))
            return false;
        if (!device_buffer_set_guards(buffer, guard_pattern, failure))
            return false;
    }
    return rebind(exec, failure);
}
