#include "worker/device_context.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "worker/monitor.h"

enum { MAX_PROGRAMS = 1024 };

static const char *keep(struct rig *rig, const char *string) {
    return string ? arena_string(&rig->arena, string) : NULL;
}

bool rig_init(struct rig *rig, const struct request *request, struct heartbeat *heartbeat,
              struct failure *failure) {
    *rig = (struct rig){.info = request->device,
                        .driver = backends[request->device.backend].driver,
                        .heartbeat = heartbeat,
                        .compile_timeout_s = request->compile_timeout_s};
    const char **strings[] = {&rig->info.name, &rig->info.uuid, &rig->info.driver,
                              &rig->info.target};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        *strings[i] = keep(rig, *strings[i]);
    rig->scratch = keep(rig, request->scratch);
    rig->monitor = monitor_new(&rig->info);
    rig->pool = rig->info.is_gpu || rig->info.is_sanitized ? NULL : thread_pool_new();
    rig->device = rig->driver->open(&rig->info, failure);
    struct timer_info unused;
    return rig->device && rig->driver->start_timing(rig->device, request->timer, &unused, failure);
}

/* A GPU's memory goes with the process, and much sooner than if each part were given back. */
void rig_release(struct rig *rig) {
    if (!rig->info.is_gpu) {
        rig_drop_slots(rig);
        rig_free(rig, &rig->sweeper);
        rig_free(rig, &rig->tallies);
    }
    if (rig->device)
        rig->driver->close(rig->device);
    EACH(loaded, rig->programs)
        binary_release(&(*loaded)->binary);
    monitor_free(rig->monitor);
    thread_pool_free(rig->pool);
    free(rig->slots.items);
    hash_index_release(&rig->program_index);
    arena_release(&rig->arena);
    *rig = (struct rig){0};
}

/* Another name for a file, that lasts as long as this process does, even if the file is removed. */
static const char *hold_open(struct arena *arena, const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor < 0 ? path : arena_format(arena, "/proc/%d/fd/%d", getpid(), descriptor);
}

const char *rig_program_path(struct rig *rig, uint64_t program_key) {
    const char *path = program_path(&rig->arena, rig->scratch, program_key);
    return rig->outlives_scratch ? hold_open(&rig->arena, path) : path;
}

static bool load_module(struct rig *rig, struct loaded *loaded, struct failure *failure) {
    int64_t start = clock_ns();
    loaded->module = rig->driver->load(rig->device, &loaded->binary, loaded->path, failure);
    loaded->load_ms = clock_ms_since(start);
    return loaded->module != NULL;
}

const struct loaded *rig_load(struct rig *rig, uint64_t program_key, struct failure *failure) {
    size_t position;
    if (hash_index_find(&rig->program_index, program_key, &position)) {
        struct loaded *known = rig->programs.items[position];
        return known->module || load_module(rig, known, failure) ? known : NULL;
    }
    struct loaded *loaded = arena_new(&rig->arena, 1, sizeof *loaded);
    loaded->path = rig_program_path(rig, program_key);
    struct error error;
    if (!(binary_read(&loaded->binary, loaded->path, &error) ||
          failure_from(failure, STATUS_COMPILE_ERROR, &error)) ||
        !load_module(rig, loaded, failure)) {
        binary_release(&loaded->binary);
        return NULL;
    }
    hash_index_add(&rig->program_index, program_key, rig->programs.count);
    LIST_ADD(&rig->arena, rig->programs, loaded);
    return loaded;
}

void rig_forget_variables(struct rig *rig, const struct job *job) {
    size_t position;
    EACH(program, job->programs) {
        if (!rig->driver->unload || !hash_index_find(&rig->program_index, program->key, &position))
            continue;
        struct loaded *loaded = rig->programs.items[position];
        if (loaded->module && rig->driver->unload(rig->device, loaded->module))
            loaded->module = NULL;
    }
}

bool rig_is_full(const struct rig *rig) {
    return rig->programs.count >= MAX_PROGRAMS;
}

struct memory *rig_alloc(struct rig *rig, size_t size, struct failure *failure) {
    struct buffer bytes = {"ksweep's own", TYPE_UINT8, size, .role = ROLE_SCRATCH};
    return rig->driver->alloc(rig->device, &bytes, failure);
}

void rig_free(struct rig *rig, struct memory **memory) {
    if (*memory)
        rig->driver->free(rig->device, *memory);
    *memory = NULL;
}

void rig_drop_slots(struct rig *rig) {
    while (rig->slots.count)
        slot_free(rig, rig->slots.items[--rig->slots.count]);
}

/* Whether there is room beside the buffers for the copies that let the device check them. */
static bool has_room_for_copies(const struct rig *rig, const struct job *job) {
    double bytes = 0, inputs = (double)job_input_count(job);
    EACH(buffer, job->buffers)
        bytes += (double)buffer_bytes(buffer) *
                 (1 + inputs * (buffer->check == CHECK_EXPECTED ? 2.25 : 1));
    return rig->assist && rig->info.is_gpu && rig->info.has_double &&
           bytes < 0.8 * (double)rig->info.limits[LIMIT_MEMORY_BYTES];
}

bool rig_stage(struct rig *rig, const struct job *job, struct failure *failure) {
    struct slot **kept = memory_new(job->buffers.count, sizeof *kept);
    for (size_t i = 0; i < job->buffers.count; i++) {
        uint64_t key = slot_key(&job->buffers.items[i]);
        EACH(old, rig->slots)
            if (*old && (*old)->key == key) {
                kept[i] = *old;
                *old = NULL;
            }
    }
    rig_drop_slots(rig); /* first, so that their memory can be used again */
    bool ok = true, with_copies = has_room_for_copies(rig, job);
    for (size_t i = 0; i < job->buffers.count; i++) {
        if (ok && !kept[i])
            ok = (kept[i] = slot_new(rig, &job->buffers.items[i], with_copies, failure)) != NULL;
        if (kept[i])
            LIST_ADD(NULL, rig->slots, kept[i]);
    }
    free(kept);
    for (size_t i = 0; ok && i < job->buffers.count; i++)
        ok = slot_stage(rig, rig->slots.items[i], job, i, failure);
    return ok;
}
