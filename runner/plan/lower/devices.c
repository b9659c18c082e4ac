#include "plan/lower/devices.h"

#include "backend/registry.h"

static struct location place_of_devices(const struct target *target) {
    return target->symbols.all.items[target->devices].at;
}

static bool read_count(const struct job_maker *maker, size_t *count, struct error *error) {
    struct value value;
    struct location at = place_of_devices(maker->target);
    return bindings_read(maker->bindings, maker->target->devices, &value, error) &&
           value_to_size(value, 1, "'devices'", at, count, error) &&
           (*count <= MAX_DEVICES || error_at(error, at, "a case may use %d devices", MAX_DEVICES));
}

static bool read_position(const struct job_maker *maker, const struct expr *expr,
                          const struct job *job, size_t *position, struct error *error) {
    struct value value;
    if (!bindings_evaluate(maker->bindings, expr, &value, error) ||
        !value_to_size(value, 0, "a device", expr->at, position, error))
        return false;
    if (*position < job->device_count)
        return true;
    error_at(error, expr->at, "there is no device %zu: they count from 0, and here there %s %zu",
             *position, job->device_count > 1 ? "are" : "is only", job->device_count);
    return error_hint(error, "'devices' says how many a case has; a setup or reference has one");
}

static const char *name_on(struct arena *arena, const char *name, size_t device) {
    return arena_format(arena, "device %zu's %s", device, name);
}

bool devices_place_buffers(const struct job_maker *maker, struct job *job, struct error *error) {
    if (maker->target->devices && !read_count(maker, &job->device_count, error))
        return false;
    if (job->device_count > 1)
        job->group = maker->device_set->groups[job->backend];
    for (size_t i = 0, count = job->buffers.count; i < count; i++) {
        const struct buffer_spec *spec = &maker->target->buffers.items[i];
        struct buffer *buffer = &job->buffers.items[i];
        if (spec->device && !read_position(maker, spec->device, job, &buffer->device, error))
            return false;
        struct buffer copy = *buffer;
        copy.is_copy = true;
        bool is_on_each = spec->is_on_each_device || (buffer->symbol && !spec->device);
        for (copy.device = 1; is_on_each && copy.device < job->device_count; copy.device++) {
            copy.name = name_on(maker->arena, spec->name, copy.device);
            LIST_ADD(maker->arena, job->buffers, copy);
        }
    }
    return true;
}

static size_t copy_on(const struct job_maker *maker, const struct job *job, size_t position,
                      size_t device) {
    const char *name = name_on(maker->arena, job->buffers.items[position].name, device);
    const struct buffer *copy = LIST_FIND(each, job->buffers, string_equal(each->name, name));
    return copy ? (size_t)(copy - job->buffers.items) : position;
}

bool devices_place_operation(const struct job_maker *maker, const struct step *step,
                             struct job *job, struct operation *operation, struct error *error) {
    if (step->device && !read_position(maker, step->device, job, &operation->device, error))
        return false;
    if (step->device && !operation->stream)
        operation->stream = 1;
    EACH_LEAF(argument, operation->arguments) {
        if (argument->kind != ARGUMENT_BUFFER || job->device_count == 1)
            continue;
        struct image_format image = job->buffers.items[argument->buffer].image;
        argument->buffer = copy_on(maker, job, argument->buffer, operation->device);
        struct buffer *buffer = &job->buffers.items[argument->buffer];
        buffer->image = image;
        if (buffer->device == operation->device || placement_is_on_host(buffer->placement) ||
            operation->kind == OPERATION_COPY || step->takes_host_memory ||
            !backends[job->backend]->has_placements)
            continue;
        error_at(error, step->own->at, "this step runs on device %zu, and '%s' is on device %zu",
                 operation->device, buffer->name, buffer->device);
        return error_hint(error,
                          "give the buffer 'device: each' or 'placement: pinned', or copy it");
    }
    return true;
}

bool devices_check_all_work(const struct job_maker *maker, const struct job *job,
                            struct error *error) {
    for (size_t device = 0; device < job->device_count; device++)
        if (job->device_count > 1 &&
            !LIST_ANY(operation, job->operations, operation->device == device)) {
            error_at(error, place_of_devices(maker->target),
                     "a case has %zu devices, and no step runs on device %zu", job->device_count,
                     device);
            return error_hint(error,
                              "give each step a 'device', as in a loop from 0 to devices - 1");
        }
    return true;
}
