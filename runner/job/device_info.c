#include "job/device_info.h"

#include "base/units.h"
#include "host/cpu.h"

const char *const limit_names[] = {
    [LIMIT_COMPUTE_UNITS] = "compute_units", [LIMIT_MAX_BLOCK] = "max_block",
    [LIMIT_SHARED_BYTES] = "shared_bytes",   [LIMIT_CACHE_BYTES] = "cache_bytes",
    [LIMIT_MEMORY_BYTES] = "memory_bytes",   [LIMIT_WARP] = "warp",
};

const char *const device_kinds[] = {"cpu", "gpu"};

const char *device_kind(const struct device_info *device) {
    return device_kinds[device->is_gpu];
}

static bool has_feature(const struct device_info *device, enum feature feature,
                        struct failure *failure) {
    static const char *const lacks[FEATURE_COUNT] = {
        [FEATURE_ADDRESSES] = "the device's kernels take no pointer inside a struct or an array",
        [FEATURE_IMAGES] = "the device has no images",
        [FEATURE_TENSOR_MAPS] = "the device has no tensor maps",
        [FEATURE_CLUSTERS] = "the device has no clusters of blocks",
        [FEATURE_COOPERATIVE] = "the device has no cooperative launches",
        [FEATURE_CARVEOUT] = "the device has no carveout of shared memory",
        [FEATURE_GRAPHS] = "the device has no graphs",
        [FEATURE_TRACING] = "'timer: kernels' cannot see the work of host code on this device",
        [FEATURE_GROUPS] = "only on cuda and opencl can a case use several devices",
    };
    return device->features & FEATURE_BIT(feature) ||
           failure_set(failure, STATUS_SKIPPED, "%s", lacks[feature]);
}

static bool admits_launch_options(const struct device_info *device, const struct launch *launch,
                                  struct failure *failure) {
    if ((launch->cluster[0] && !has_feature(device, FEATURE_CLUSTERS, failure)) ||
        (launch->is_cooperative && !has_feature(device, FEATURE_COOPERATIVE, failure)) ||
        (launch->has_carveout && !has_feature(device, FEATURE_CARVEOUT, failure)))
        return false;
    for (int i = 0; i < 3; i++)
        if (launch->cluster[i] && launch->grid[i] % launch->cluster[i])
            return failure_set(failure, STATUS_INVALID,
                               "a grid of %zu blocks in %c is no multiple of the cluster's %zu",
                               launch->grid[i], "xyz"[i], launch -> cluster[i]);
    return true;
}

static bool admits_geometry(const struct device_info *device, const struct launch *launch,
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
    size_t cores =
        device->traits.has_own_cores ? host_core_count() : device->limits[LIMIT_COMPUTE_UNITS];
    return launch->threads <= cores || launch->shares_cores ||
           failure_set(failure, STATUS_INVALID, "%zu threads are more than the %zu cores allowed",
                       launch->threads, cores);
}

static bool fits(double bytes, size_t limit, const char *what, struct failure *failure) {
    return bytes <= (double)limit ||
           failure_set(failure, STATUS_INVALID, "%s of %s is over the device's limit of %s",
                       units_bytes(bytes).text, what, units_bytes((double)limit).text);
}

bool device_admits_launch(const struct device_info *device, const struct launch *launch,
                          double shared_bytes, struct failure *failure) {
    return admits_launch_options(device, launch, failure) &&
           admits_geometry(device, launch, failure) &&
           fits(shared_bytes, device->limits[LIMIT_SHARED_BYTES], "shared memory", failure);
}

static bool admits_type(const struct device_info *device, enum dtype type,
                        struct failure *failure) {
    return dtype_part(type) != TYPE_DOUBLE || device->has_double ||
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

/* The driver says only "invalid argument" for each of these limits. */
static bool admits_tensor_map(const struct tensor_map *map, const struct buffer *buffer,
                              struct failure *failure) {
    enum { MAX_BOX = 256, UNIT_BYTES = 16 };
    size_t last = buffer->rank - 1, size = dtypes[buffer->type].size;
    size_t row_bytes = buffer->shape[last] * size, box_bytes = map->box[last] * size;
    for (size_t i = 0; i <= last; i++)
        if (map->box[i] > MAX_BOX)
            return failure_set(failure, STATUS_INVALID,
                               "a box of %zu elements of '%s' is over the limit of %d", map->box[i],
                               buffer->name, MAX_BOX);
    if (box_bytes % UNIT_BYTES || (last && row_bytes % UNIT_BYTES))
        return failure_set(failure, STATUS_INVALID,
                           "a tensor map needs multiples of %d bytes; a row of '%s' has %zu, and "
                           "a row of its box %zu",
                           UNIT_BYTES, buffer->name, row_bytes, box_bytes);
    return !map->swizzle_bytes || box_bytes <= map->swizzle_bytes ||
           failure_set(failure, STATUS_INVALID,
                       "a row of the box of '%s' has %zu bytes, more than the swizzle's %zu",
                       buffer->name, box_bytes, map->swizzle_bytes);
}

/* With `in_memory`, a kernel reads these arguments from a struct or an array. */
static bool admits_arguments(const struct device_info *device, const struct job *job,
                             const struct operation *operation, argument_list arguments,
                             bool in_memory, struct failure *failure) {
    bool ok = true;
    EACH(argument, arguments) {
        const struct argument *first = argument->members.items;
        if (argument->kind == ARGUMENT_SCALAR)
            ok = ok && admits_type(device, argument->type, failure);
        else if (argument->kind == ARGUMENT_STRUCT || argument->kind == ARGUMENT_POINTERS)
            ok = ok && admits_arguments(device, job, operation, argument->members,
                                        operation->kind == OPERATION_KERNEL, failure);
        else if (in_memory)
            ok = ok && has_feature(device, FEATURE_ADDRESSES, failure);
        if (argument->kind == ARGUMENT_IMAGE)
            ok = ok && has_feature(device, FEATURE_IMAGES, failure);
        if (argument->kind == ARGUMENT_TENSOR_MAP)
            ok = ok && has_feature(device, FEATURE_TENSOR_MAPS, failure) &&
                 admits_tensor_map(&argument->tensor_map, &job->buffers.items[first->buffer],
                                   failure);
    }
    return ok;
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
    EACH_LEAF(argument, operation->arguments)
        shared_bytes += shared_bytes_of(job, operation, argument);
    if (job->is_graph && operation->waits)
        return failure_set(failure, STATUS_INVALID,
                           "a graph can hold a call only if that takes 'stream' and device memory");
    return admits_arguments(device, job, operation, operation->arguments, false, failure) &&
           device_admits_launch(device, &operation->launch, shared_bytes, failure);
}

static bool admits_group(const struct device_info *device, const struct job *job,
                         struct failure *failure) {
    enum timer timer = job->sampling.timer;
    if (timer == TIMER_KERNELS && job_computes_on_host(job))
        return failure_set(
            failure, STATUS_INVALID,
            "'timer: kernels' would leave out what a call does in the host's memory");
    if (job->device_count <= 1)
        return true;
    if (!has_feature(device, FEATURE_GROUPS, failure))
        return false;
    if (job->group.count && job->group.count < job->device_count)
        return failure_set(failure, STATUS_SKIPPED,
                           "it needs %zu devices of one model, and the run has %zu; see --device",
                           job->device_count, job->group.count);
    if (job->is_graph)
        return failure_set(failure, STATUS_INVALID, "a graph is for one device");
    return timer == TIMER_HOST ||
           failure_set(failure, STATUS_INVALID, "only 'timer: host' covers several devices");
}

static bool admits_buffers(const struct device_info *device, const struct job *job, size_t position,
                           struct failure *failure) {
    double all = 0, placed[PLACEMENT_COUNT] = {0};
    EACH(buffer, job->buffers) {
        double bytes = buffer->device == position ? (double)buffer_bytes(buffer) : 0;
        placed[buffer->placement] += bytes;
        all += bytes * (buffer->image.channels ? 2 : 1);
    }
    return fits(placed[PLACEMENT_CONSTANT], device->constant_bytes, "constant memory", failure) &&
           fits(all - placed[PLACEMENT_PINNED] - placed[PLACEMENT_HOST],
                device->limits[LIMIT_MEMORY_BYTES], "buffers", failure);
}

bool device_admits(const struct device_info *device, const struct job *job,
                   struct failure *failure) {
    if (!admits_group(device, job, failure))
        return false;
    if ((job->is_graph && !has_feature(device, FEATURE_GRAPHS, failure)) ||
        (job->sampling.timer == TIMER_KERNELS && job_has_host_work(job) &&
         !has_feature(device, FEATURE_TRACING, failure)))
        return false;
    if (job->is_graph && job_has_python(job))
        return failure_set(failure, STATUS_INVALID, "a graph cannot hold a Python function");
    EACH(buffer, job->buffers)
        if (!admits_buffer(device, buffer, failure))
            return false;
    EACH(operation, job->operations)
        if (!admits_operation(device, job, operation, failure))
            return false;
    for (size_t position = 0; position < job->device_count; position++)
        if (!admits_buffers(device, job, position, failure))
            return false;
    return true;
}
