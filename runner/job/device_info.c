#include "job/device_info.h"

#include "base/units.h"

const char *const limit_names[] = {
    [LIMIT_COMPUTE_UNITS] = "compute_units", [LIMIT_MAX_BLOCK] = "max_block",
    [LIMIT_SHARED_BYTES] = "shared_bytes",   [LIMIT_CACHE_BYTES] = "cache_bytes",
    [LIMIT_MEMORY_BYTES] = "memory_bytes",   [LIMIT_WARP] = "warp",
};

const char *const device_kinds[] = {"cpu", "gpu"};

const char *device_kind(const struct device_info *device) {
    return device_kinds[device->is_gpu];
}

static bool admits_launch(const struct device_info *device, const struct launch *launch,
                          struct failure *failure) {
    double block = (double)launch->block[0] * (double)launch->block[1] * (double)launch->block[2];
    if (block > (double)device->limits[LIMIT_MAX_BLOCK])
        return failure_set(failure, STATUS_INVALID,
                           "a block of %.0f threads is over the device's limit of %zu", block,
                           device->limits[LIMIT_MAX_BLOCK]);
    for (int i = 0; i < 3; i++) {
        if (launch->block[i] > device->max_block[i])
            return failure_set(failure, STATUS_INVALID,
                               "a block of %zu threads in %c is over the device's limit of %zu",
                               launch->block[i], "xyz"[i], device -> max_block[i]);
        if (launch->grid[i] > device->max_grid[i])
            return failure_set(failure, STATUS_INVALID,
                               "a grid of %zu blocks in %c is over the device's limit of %zu",
                               launch->grid[i], "xyz"[i], device -> max_grid[i]);
    }
    return launch->threads <= device->limits[LIMIT_COMPUTE_UNITS] ||
           failure_set(failure, STATUS_INVALID, "%zu threads are more than the %zu cores allowed",
                       launch->threads, device->limits[LIMIT_COMPUTE_UNITS]);
}

static bool fits(double bytes, size_t limit, const char *what, struct failure *failure) {
    return bytes <= (double)limit ||
           failure_set(failure, STATUS_INVALID, "%s of %s is over the device's limit of %s",
                       units_bytes(bytes).text, what, units_bytes((double)limit).text);
}

static bool admits_type(const struct device_info *device, enum dtype type,
                        struct failure *failure) {
    return type != TYPE_DOUBLE || device->has_double ||
           failure_set(failure, STATUS_SKIPPED, "the device has no double precision");
}

static bool admits_buffer(const struct device_info *device, const struct buffer *buffer,
                          struct failure *failure) {
    double bytes = (double)buffer_bytes(buffer);
    bool is_texture = buffer->placement == PLACEMENT_TEXTURE;
    if (is_texture && !device->texture_elements)
        return failure_set(failure, STATUS_SKIPPED, "the device has no textures");
    if (is_texture && buffer->count > device->texture_elements)
        return failure_set(failure, STATUS_INVALID,
                           "a texture of %zu elements is over the device's limit of %zu",
                           buffer->count, device->texture_elements);
    return admits_type(device, buffer->type, failure) &&
           fits(bytes, device->largest_buffer_bytes, "memory in one buffer", failure);
}

static double shared_bytes_of(const struct job *job, const struct operation *operation,
                              const struct argument *argument) {
    if (argument->kind != ARGUMENT_BUFFER || operation->kind != OPERATION_KERNEL)
        return argument->kind == ARGUMENT_LOCAL ? (double)argument->local_bytes : 0;
    const struct buffer *buffer = &job->buffers.items[argument->buffer];
    return buffer->placement == PLACEMENT_SHARED ? (double)buffer_bytes(buffer) : 0;
}

static bool admits_operation(const struct device_info *device, const struct job *job,
                             const struct operation *operation, struct failure *failure) {
    double shared_bytes = (double)operation->launch.shared_bytes;
    EACH_LEAF(argument, operation->arguments) {
        if (argument->kind == ARGUMENT_SCALAR && !admits_type(device, argument->type, failure))
            return false;
        shared_bytes += shared_bytes_of(job, operation, argument);
    }
    return admits_launch(device, &operation->launch, failure) &&
           fits(shared_bytes, device->limits[LIMIT_SHARED_BYTES], "shared memory", failure);
}

bool device_admits(const struct device_info *device, const struct job *job,
                   struct failure *failure) {
    double all = 0, placed[PLACEMENT_COUNT] = {0};
    EACH(buffer, job->buffers) {
        if (!admits_buffer(device, buffer, failure))
            return false;
        placed[buffer->placement] += (double)buffer_bytes(buffer);
        all += (double)buffer_bytes(buffer);
    }
    EACH(operation, job->operations)
        if (!admits_operation(device, job, operation, failure))
            return false;
    return fits(placed[PLACEMENT_CONSTANT], device->constant_bytes, "constant memory", failure) &&
           fits(all - placed[PLACEMENT_PINNED] - placed[PLACEMENT_HOST],
                device->limits[LIMIT_MEMORY_BYTES], "buffers", failure);
}
