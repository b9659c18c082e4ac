#include "worker/device/sequence.h"

#include <dlfcn.h>

#include "base/clock.h"
#include "worker/device/builtin_kernels.h"

static struct device_context *context_of(const struct execution *exec, size_t operation) {
    return exec->devices.items[exec->job->operations.items[operation].device];
}

/* Without poison, stacks and shared memory hold the last kernel's values, which are often right. */
bool sequence_poison(struct execution *exec, size_t operation, struct failure *failure) {
    const struct operation *next = &exec->job->operations.items[operation];
    struct device_context *context = context_of(exec, operation);
    if (!exec->private_word || next->kind == OPERATION_COPY)
        return true;
    if (context->driver->poison_stacks)
        context->driver->poison_stacks(context_device(context), *exec->private_word);
    return !context->builtin_kernels ||
           builtin_launch_poison(context, next->stream, *exec->private_word,
                                 (size_t)exec->shared_bytes, exec->has_private_memory, failure);
}

bool sequence_copy_images(const struct execution *exec, enum image_copy direction,
                          struct failure *failure) {
    for (size_t i = 0; i < exec->context->buffers.count; i++) {
        const struct device_buffer *buffer = exec->context->buffers.items[i];
        struct image_format image = exec->job->buffers.items[i].image;
        if ((direction == IMAGE_COPY_TO_IMAGE ? image.channels > 0 : image.has_result) &&
            !(buffer->context->driver->copy_image(context_device(buffer->context), buffer->memory,
                                                  direction, 0, failure) &&
              context_wait(buffer->context, failure)))
            return false;
    }
    return true;
}

/* An operation may need a buffer in one form, after an earlier operation wrote to the other. */
static bool copy_images_for(const struct execution *exec, const struct operation *operation,
                            struct failure *failure) {
    const struct device_context *context = exec->devices.items[operation->device];
    EACH_LEAF(argument, operation->arguments)
        if (argument->image_copy &&
            !context->driver->copy_image(context_device(context),
                                         exec->context->buffers.items[argument->buffer]->memory,
                                         argument->image_copy, operation->stream, failure))
            return false;
    return true;
}

/* On a device's backend, a call's library keeps its own number of threads unless the step has one.
 */
static bool call_with_threads(struct execution *exec, size_t operation, struct failure *failure) {
    struct device_context *context = context_of(exec, operation);
    const struct operation *call = &exec->job->operations.items[operation];
    const struct loaded_program *loaded =
        context_load(context, exec->job->programs.items[call->program].key, failure);
    void *library = loaded ? dlopen(loaded->path, RTLD_NOW | RTLD_NOLOAD) : NULL;
    void (*set_threads)(int) = library ? dlsym(library, "omp_set_num_threads") : NULL;
    int (*get_threads)(void) = set_threads ? dlsym(library, "omp_get_max_threads") : NULL;
    int before = get_threads ? get_threads() : 0;
    if (before)
        set_threads((int)call->launch.threads);
    bool ok = loaded && context->driver->enqueue(context_device(context),
                                                 exec->ops.items[operation], 0, failure);
    if (before)
        set_threads(before);
    return ok;
}

/* Starts one operation. If the device builds the kernel now, that counts as compile time and has
 * the compile's deadline. */
static bool enqueue(struct execution *exec, size_t operation, unsigned timed_calls,
                    struct failure *failure) {
    struct device_context *context = context_of(exec, operation);
    const struct operation *own = &exec->job->operations.items[operation];
    struct prepared_op *op = exec->ops.items[operation];
    if (operation && !sequence_poison(exec, operation, failure))
        return false;
    if (own->launch.threads && backends[exec->job->backend]->has_grids)
        return call_with_threads(exec, operation, failure);
    if (!exec->builds || own->kind != OPERATION_KERNEL)
        return context->driver->enqueue(context_device(context), op, timed_calls, failure);
    if (operation && !execution_wait(exec, failure))
        return false;
    heartbeat_announce(context->heartbeat, PHASE_BUILDING, context->compile_timeout_s);
    int64_t start = clock_ns();
    bool ok = context->driver->enqueue(context_device(context), op, timed_calls, failure);
    exec->building_ms += clock_ms_since(start);
    heartbeat_announce(context->heartbeat, PHASE_RUNNING, exec->job->sampling.timeout_s);
    return ok;
}

/* For each device, a bit for each stream that has branched off. */
struct forks {
    uint64_t streams[MAX_DEVICES];
    bool has_stem_work; /* on stream 0, that only the first device's streams wait for by themselves
                         */
};

/* Makes the first device's stream 0 wait for all other streams. The host waits for other devices.
 */
static bool join(const struct execution *exec, struct forks *forks, struct failure *failure) {
    const struct device_context *first = exec->context;
    for (unsigned stream = 1; stream < STREAM_COUNT; stream++)
        if ((forks->streams[0] >> stream & 1) &&
            !first->driver->order(context_device(first), 0, stream, failure))
            return false;
    for (size_t i = 1; i < exec->devices.count; i++)
        if (forks->streams[i] && !context_wait(exec->devices.items[i], failure))
            return false;
    *forks = (struct forks){.has_stem_work = exec->devices.count > 1};
    return true;
}

static bool fork_off(const struct execution *exec, const struct operation *operation,
                     struct forks *forks, struct failure *failure) {
    const struct device_context *context = exec->devices.items[operation->device];
    bool is_new = !(forks->streams[operation->device] >> operation->stream & 1);
    forks->streams[operation->device] |= (uint64_t)1 << operation->stream;
    if (forks->has_stem_work && !context_wait(exec->context, failure))
        return false;
    forks->has_stem_work = false;
    return !is_new ||
           context->driver->order(context_device(context), operation->stream, 0, failure);
}

static bool wait_for_own_stream(const struct execution *exec, const struct operation *operation,
                                struct failure *failure) {
    const struct device_context *context = exec->devices.items[operation->device];
    return context->driver->wait_for_stream
               ? context->driver->wait_for_stream(context_device(context), operation->stream,
                                                  failure)
               : context_wait(context, failure);
}

/* Starts the operations from `first` up to `end`. The first device's stream 0 then waits for all.
 */
static bool start_range(struct execution *exec, size_t first, size_t end, struct failure *failure) {
    struct forks forks = {0};
    for (size_t i = first; i < end; i++) {
        const struct operation *operation = &exec->job->operations.items[i];
        if (!(operation->stream ? fork_off(exec, operation, &forks, failure)
                                : join(exec, &forks, failure)) ||
            (exec->has_images && !exec->times_steps &&
             !copy_images_for(exec, operation, failure)) ||
            (operation->waits && i > first && !execution_wait(exec, failure)) ||
            (operation->is_beside && !wait_for_own_stream(exec, operation, failure)) ||
            !enqueue(exec, i, 0, failure) ||
            (operation->waits && i + 1 < end && !execution_wait(exec, failure)))
            return false;
    }
    return join(exec, &forks, failure);
}

/* Runs those operations and waits. With `is_timed`, they give one time: the first device's span
 * begins last and ends last, so its clock covers the others. */
static bool run_range(struct execution *exec, size_t first, size_t end, bool is_timed,
                      struct failure *failure) {
    const struct driver *driver = exec->context->driver;
    bool ok = true;
    for (size_t i = exec->devices.count; ok && i--;)
        ok = driver->begin_span(context_device(exec->devices.items[i]), is_timed && !i, failure);
    ok = ok && start_range(exec, first, end, failure);
    for (size_t i = exec->devices.count; ok && i--;)
        ok = driver->end_span(context_device(exec->devices.items[i]), is_timed && !i, failure);
    return ok;
}

/* Runs each operation alone, so that each gives a time. */
static bool run_apart(struct execution *exec, struct failure *failure) {
    struct device_context *context = exec->context;
    for (size_t i = 0; i < exec->ops.count; i++) {
        const struct operation *operation = &exec->job->operations.items[i];
        if (!copy_images_for(exec, operation, failure) || !execution_wait(exec, failure) ||
            !(operation->kind == OPERATION_KERNEL && exec->devices.count == 1
                  ? context->driver->enqueue(context_device(context), exec->ops.items[i], 1,
                                             failure)
                  : run_range(exec, i, i + 1, true, failure)))
            return false;
    }
    return execution_wait(exec, failure);
}

static bool capture_graph(struct execution *exec, struct failure *failure) {
    const struct device_context *context = exec->context;
    if (!context->driver->begin_graph(context_device(context), failure))
        return false;
    struct failure later;
    bool ok = start_range(exec, 0, exec->ops.count, failure);
    exec->graph = context->driver->end_graph(context_device(context), ok ? failure : &later);
    return ok && exec->graph;
}

static bool graph_run(struct execution *exec, bool is_timed, struct failure *failure) {
    const struct device_context *context = exec->context;
    return (exec->graph || capture_graph(exec, failure)) &&
           context->driver->begin_span(context_device(context), is_timed, failure) &&
           context->driver->enqueue(context_device(context), exec->graph, 0, failure) &&
           context->driver->end_span(context_device(context), is_timed, failure);
}

bool sequence_start(struct execution *exec, unsigned timed_calls, struct failure *failure) {
    if (exec->times_steps)
        return run_apart(exec, failure);
    /* Libraries set themselves up in the first launch, and poison must go between operations. */
    if (exec->job->is_graph && exec->launches > 1 && !exec->private_word)
        return graph_run(exec, timed_calls > 0, failure);
    if (job_is_sequence(exec->job))
        return run_range(exec, 0, exec->ops.count, timed_calls > 0, failure);
    return enqueue(exec, 0, timed_calls, failure);
}
