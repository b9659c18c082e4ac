#include "worker/device/context.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "backend/api/monitor.h"
#include "backend/api/pages.h"
#include "base/clock.h"

enum { MAX_PROGRAMS = 1024 };

static const char *keep(struct device_context *context, const char *string) {
    return string ? arena_string(&context->arena, string) : NULL;
}

static void describe(struct device_context *context, const struct device_info *info,
                     const struct request *request, struct heartbeat *heartbeat) {
    *context = (struct device_context){.info = *info,
                                       .driver = backends[info->backend]->driver,
                                       .is_of_group = request->others.count > 0,
                                       .heartbeat = heartbeat,
                                       .compile_timeout_s = request->compile_timeout_s};
    context->info.is_sanitized = request->device.is_sanitized;
    const char **strings[] = {&context->info.name, &context->info.uuid, &context->info.driver,
                              &context->info.target};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        *strings[i] = keep(context, *strings[i]);
    context->scratch = keep(context, request->scratch);
    context->monitor = monitor_new(backends[context->info.backend], &context->info);
}

static bool open_all(struct device_context *context, struct failure *failure) {
    if (!context->is_of_group)
        return (context->device = context->driver->open(&context->info, failure)) != NULL;
    const struct device_info *infos[MAX_DEVICES];
    struct device *devices[MAX_DEVICES] = {0};
    for (size_t i = 0; i < context->group.count; i++)
        infos[i] = &context->group.items[i]->info;
    bool ok = context->driver->open_group(infos, context->group.count, devices, failure);
    for (size_t i = 0; i < context->group.count; i++)
        context->group.items[i]->device = devices[i];
    return ok;
}

bool context_init(struct device_context *context, const struct request *request,
                  struct heartbeat *heartbeat, struct failure *failure) {
    describe(context, &request->device, request, heartbeat);
    LIST_ADD(&context->arena, context->group, context);
    EACH(info, request->others) {
        struct device_context *other = arena_new(&context->arena, 1, sizeof *other);
        describe(other, info, request, heartbeat);
        LIST_ADD(&context->arena, context->group, other);
    }
    context->pool =
        context->info.traits.has_own_cores || context->info.is_sanitized ? NULL : thread_pool_new();
    struct timer_info unused;
    /* A timer that is missing skips only the cases that ask for it. */
    return open_all(context, failure) &&
           (context->driver->start_timing(context_device(context), request->timer, &unused,
                                          failure) ||
            failure->status == STATUS_SKIPPED);
}

/* A GPU's memory goes with the process, and much sooner than if each part were given back. */
void context_release(struct device_context *context) {
    for (enum builtin_kernel kernel = 0; kernel < BUILTIN_COUNT; kernel++)
        if (context->builtin_ops[kernel])
            context->driver->discard(context_device(context), context->builtin_ops[kernel]);
    if (!context->info.traits.has_own_memory) {
        context_drop_buffers(context);
        context_free(context, &context->flush_buffer);
        context_free(context, &context->check_reports);
    }
    for (size_t i = 1; i < context->group.count; i++)
        context_release(context->group.items[i]);
    if (context->device)
        context->driver->close(context_device(context));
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
    loaded->module =
        context->driver->load(context_device(context), &loaded->binary, loaded->path, failure);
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

void context_build_ahead(struct device_context *context, op_binding_list bindings,
                         const struct job *job, struct arena *arena) {
    EACH(operation, job->operations) {
        const struct loaded_program *loaded = context_load(
            context, job->programs.items[operation->program].key, &(struct failure){0});
        if (loaded)
            LIST_ADD(arena, bindings,
                     (struct op_binding){loaded->module, &loaded->binary, .operation = operation});
    }
    context->driver->build_ahead(context_device(context), bindings.items, bindings.count);
}

void context_forget_variables(struct device_context *context, const struct job *job) {
    size_t position;
    for (size_t i = 1; i < context->group.count; i++)
        context_forget_variables(context->group.items[i], job);
    EACH(program, job->programs) {
        if (!context->driver->unload ||
            !hash_index_find(&context->program_index, program->key, &position))
            continue;
        struct loaded_program *loaded = context->programs.items[position];
        if (loaded->module && context->driver->unload(context_device(context), loaded->module))
            loaded->module = NULL;
    }
}

bool context_is_full(const struct device_context *context) {
    return context->programs.count >= MAX_PROGRAMS;
}

struct memory *context_alloc(struct device_context *context, size_t size, struct failure *failure) {
    struct buffer bytes = {"ksweep's own", TYPE_UINT8, size, .role = ROLE_SCRATCH};
    return context->driver->alloc(context_device(context), &bytes, failure);
}

void context_free(struct device_context *context, struct memory **memory) {
    if (*memory)
        context->driver->free(context_device(context), *memory);
    *memory = NULL;
}

void context_drop_buffers(struct device_context *context) {
    while (context->buffers.count)
        device_buffer_free(context->buffers.items[--context->buffers.count]);
}

/* Whether there is room beside the buffers for the copies that let the device check them. */
static bool has_room_for_copies(const struct device_context *context, const struct job *job,
                                size_t device) {
    double bytes = 0, inputs = (double)job_input_count(job);
    EACH(buffer, job->buffers)
        bytes += (buffer->device == device ? (double)buffer_bytes(buffer) : 0) *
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
    bool ok = true;
    for (size_t i = 0; i < job->buffers.count; i++) {
        const struct buffer *buffer = &job->buffers.items[i];
        struct device_context *owner = context->group.items[buffer->device];
        if (ok && !kept[i])
            ok = (kept[i] = device_buffer_new(owner, buffer,
                                              has_room_for_copies(owner, job, buffer->device),
                                              failure)) != NULL;
        if (kept[i] && job->output_prefix && backends[job->backend]->kernels_are_host_code)
            pages_prefer_huge(kept[i]->memory); /* a setup or reference is not timed */
        if (kept[i])
            LIST_ADD(NULL, context->buffers, kept[i]);
    }
    free(kept);
    for (size_t i = 0; ok && i < job->buffers.count; i++)
        ok = device_buffer_stage(context->buffers.items[i], job, i, failure);
    return ok;
}
