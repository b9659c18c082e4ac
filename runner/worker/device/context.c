#include "worker/device/context.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "backend/api/monitor.h"
#include "base/clock.h"

enum { MAX_PROGRAMS = 1024 };

static const char *keep(struct device_context *context, const char *string) {
    return string ? arena_string(&context->arena, string) : NULL;
}

bool context_init(struct device_context *context, const struct request *request,
                  struct heartbeat *heartbeat, struct failure *failure) {
    *context = (struct device_context){.info = request->device,
                                       .driver = backends[request->device.backend]->driver,
                                       .heartbeat = heartbeat,
                                       .compile_timeout_s = request->compile_timeout_s};
    const char **strings[] = {&context->info.name, &context->info.uuid, &context->info.driver,
                              &context->info.target};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        *strings[i] = keep(context, *strings[i]);
    context->scratch = keep(context, request->scratch);
    context->monitor = monitor_new(backends[context->info.backend], &context->info);
    context->pool =
        context->info.traits.has_own_cores || context->info.is_sanitized ? NULL : thread_pool_new();
    context->device = context->driver->open(&context->info, failure);
    struct timer_info unused;
    /* A timer that is missing skips only the cases that ask for it. */
    return context->device &&
           (context->driver->start_timing(context->device, request->timer, &unused, failure) ||
            failure->status == STATUS_SKIPPED);
}

/* A GPU's memory goes with the process, and much sooner than if each part were given back. */
void context_release(struct device_context *context) {
    for (enum builtin_kernel kernel = 0; kernel < BUILTIN_COUNT; kernel++)
        if (context->builtin_ops[kernel])
            context->driver->discard(context->device, context->builtin_ops[kernel]);
    if (!context->info.traits.has_own_memory) {
        context_drop_buffers(context);
        context_free(context, &context->flush_buffer);
        context_free(context, &context->check_reports);
    }
    if (context->device)
        context->driver->close(context->device);
    EACH(loaded, context->programs)
        binary_release(&(*loaded)->binary);
    monitor_free(context->monitor);
    thread_pool_free(context->pool);
    free(context->buffers.items);
    hash_index_release(&context->program_index);
    arena_release(&context->arena);
    *context = (struct device_context){0};
}

/* Returns another path to a file. While this process runs, it outlasts the file's removal. */
static const char *hold_open(struct arena *arena, const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor < 0 ? path : arena_format(arena, "/proc/%d/fd/%d", getpid(), descriptor);
}

const char *context_program_path(struct device_context *context, uint64_t program_key) {
    const char *path = program_path(&context->arena, context->scratch, program_key);
    return context->outlives_scratch ? hold_open(&context->arena, path) : path;
}

static bool load_module(struct device_context *context, struct loaded_program *loaded,
                        struct failure *failure) {
    int64_t start = clock_ns();
    loaded->module = context->driver->load(context->device, &loaded->binary, loaded->path, failure);
    loaded->load_ms = clock_ms_since(start);
    return loaded->module != NULL;
}

const struct loaded_program *context_load(struct device_context *context, uint64_t program_key,
                                          struct failure *failure) {
    size_t position;
    if (hash_index_find(&context->program_index, program_key, &position)) {
        struct loaded_program *known = context->programs.items[position];
        return known->module || load_module(context, known, failure) ? known : NULL;
    }
    struct loaded_program *loaded = arena_new(&context->arena, 1, sizeof *loaded);
    loaded->path = context_program_path(context, program_key);
    struct error error;
    if (!(binary_read(&loaded->binary, loaded->path, &error) ||
          failure_from(failure, STATUS_COMPILE_ERROR, &error)) ||
        !load_module(context, loaded, failure)) {
        binary_release(&loaded->binary);
        return NULL;
    }
    hash_index_add(&context->program_index, program_key, context->programs.count);
    LIST_ADD(&context->arena, context->programs, loaded);
    return loaded;
}

void context_forget_variables(struct device_context *context, const struct job *job) {
    size_t position;
    EACH(program, job->programs) {
        if (!context->driver->unload ||
            !hash_index_find(&context->program_index, program->key, &position))
            continue;
        struct loaded_program *loaded = context->programs.items[position];
        if (loaded->module && context->driver->unload(context->device, loaded->module))
            loaded->module = NULL;
    }
}

bool context_is_full(const struct device_context *context) {
    return context->programs.count >= MAX_PROGRAMS;
}

struct memory *context_alloc(struct device_context *context, size_t size, struct failure *failure) {
    struct buffer bytes = {"ksweep's own", TYPE_UINT8, size, .role = ROLE_SCRATCH};
    return context->driver->alloc(context->device, &bytes, failure);
}

void context_free(struct device_context *context, struct memory **memory) {
    if (*memory)
        context->driver->free(context->device, *memory);
    *memory = NULL;
}

void context_drop_buffers(struct device_context *context) {
    while (context->buffers.count)
        device_buffer_free(context->buffers.items[--context->buffers.count]);
}

/* Whether there is room beside the buffers for the copies that let the device check them. */
static bool has_room_for_copies(const struct device_context *context, const struct job *job) {
    double bytes = 0, inputs = (double)job_input_count(job);
    EACH(buffer, job->buffers)
        bytes += (double)buffer_bytes(buffer) *
                 (1 + inputs * (buffer->check == CHECK_EXPECTED ? 2.25 : 1));
    return context->builtin_kernels && context->info.traits.has_own_memory &&
           context->info.has_double &&
           bytes < 0.8 * (double)context->info.limits[LIMIT_MEMORY_BYTES];
}

bool context_stage(struct device_context *context, const struct job *job, struct failure *failure) {
    struct device_buffer **kept = memory_new(job->buffers.count, sizeof *kept);
    for (size_t i = 0; i < job->buffers.count; i++) {
        uint64_t key = device_buffer_key(&job->buffers.items[i]);
        EACH(old, context->buffers)
            if (*old && (*old)->key == key) {
                kept[i] = *old;
                *old = NULL;
            }
    }
    context_drop_buffers(context); /* first, so that their memory can be used again */
    bool ok = true, with_copies = has_room_for_copies(context, job);
    for (size_t i = 0; i < job->buffers.count; i++) {
        if (ok && !kept[i])
            ok = (kept[i] = device_buffer_new(context, &job->buffers.items[i], with_copies,
                                              failure)) != NULL;
        if (kept[i])
            LIST_ADD(NULL, context->buffers, kept[i]);
    }
    free(kept);
    for (size_t i = 0; ok && i < job->buffers.count; i++)
        ok = device_buffer_stage(context->buffers.items[i], job, i, failure);
    return ok;
}
