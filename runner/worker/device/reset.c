#include "worker/device/reset.h"

#include <string.h>

#include "host/cache_lines.h"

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

bool reset_outputs(const struct execution *exec, enum cache_mode cache, struct failure *failure) {
    if (!exec->context->info.traits.has_own_memory) {
        reset_on_host(exec, cache);
        return true;
    }
    bool flushes = cache != CACHE_WARM && job_computes_on_host(exec->job);
    EACH(buffer, exec->context->buffers) {
        const struct memory *memory = (*buffer)->memory;
        if (is_reset(*buffer) && !device_buffer_reset(*buffer, exec->pattern, failure))
            return false;
        if (flushes && memory->host)
            cache_lines_flush(memory->host + memory->front, memory->size);
    }
    return true;
}

static void load_part(void *argument, size_t part, size_t start, size_t end) {
    (void)part;
    const struct device_buffer *buffer = argument;
    memcpy(buffer->memory->host + buffer->memory->front + start,
           buffer_data_initial(buffer->current) + start, end - start);
}

bool reset_inputs(const struct execution *exec, bool rewrites, struct failure *failure) {
    EACH(each, exec->context->buffers) {
        struct device_buffer *buffer = *each;
        bool loads = buffer->info.role == ROLE_IN &&
                     (rewrites || buffer->current != buffer->of_input.items[exec->input]);
        buffer->current = buffer->of_input.items[exec->input];
        if (loads && buffer->memory->host)
            thread_pool_for(pool_for_writing(exec), buffer->memory->size, 2, load_part, buffer);
        else if (loads && !device_buffer_reset(buffer, 0, failure))
            return false;
        if (!device_buffer_set_guards(buffer, exec->guard_pattern, failure))
            return false;
    }
    return true;
}
