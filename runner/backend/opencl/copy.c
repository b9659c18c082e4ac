/* Copies and calls: the operations that are no kernels. */
#include "backend/opencl/opencl.h"

static struct place place_of(const struct binding *binding, size_t position) {
    const struct argument *argument = &binding->operation->arguments.items[position];
    const struct opencl_memory *memory =
        (const struct opencl_memory *)binding->memories[argument->buffer];
    return (struct place){memory->elements, host_address(binding, position), argument->bytes,
                          memory->memory.size - argument->bytes, position};
}

bool opencl_prepare_copy(struct prepared_op *kernel, const struct binding *binding,
                         struct failure *failure) {
    struct place from = place_of(binding, 0), to = place_of(binding, 1);
    const struct region *region = &kernel->region;
    LIST_ADD(NULL, kernel->places, from);
    LIST_ADD(NULL, kernel->places, to);
    bool is_within_one = from.handle && from.handle == to.handle;
    return !is_within_one || region->height == 1 || region->from_pitch == region->to_pitch ||
           failure_set(failure, STATUS_SKIPPED,
                       "OpenCL cannot copy between two pitches within one buffer");
}

static cl_int copy_row(const struct opencl_api *api, cl_command_queue queue,
                       const struct place *from, const struct place *to, size_t size,
                       cl_event *event) {
    if (from->handle && to->handle)
        return api->clEnqueueCopyBuffer(queue, from->handle, to->handle, from->offset, to->offset,
                                        size, 0, NULL, event);
    if (to->handle)
        return api->clEnqueueWriteBuffer(queue, to->handle, CL_FALSE, to->offset, size, from->host,
                                         0, NULL, event);
    return api->clEnqueueReadBuffer(queue, from->handle, CL_FALSE, from->offset, size, to->host, 0,
                                    NULL, event);
}

static cl_int copy_rows(const struct opencl_api *api, cl_command_queue queue,
                        const struct place *from, const struct place *to,
                        const struct region *region, cl_event *event) {
    size_t from_pitch = region->from_pitch, to_pitch = region->to_pitch;
    const size_t source[] = {from->offset % from_pitch, from->offset / from_pitch, 0};
    const size_t target[] = {to->offset % to_pitch, to->offset / to_pitch, 0};
    const size_t size[] = {region->width, region->height, 1}, start[3] = {0};
    if (from->handle && to->handle)
        return api->clEnqueueCopyBufferRect(queue, from->handle, to->handle, source, target, size,
                                            from_pitch, 0, to_pitch, 0, 0, NULL, event);
    if (to->handle)
        return api->clEnqueueWriteBufferRect(queue, to->handle, CL_FALSE, target, start, size,
                                             to_pitch, 0, from_pitch, 0, from->host, 0, NULL,
                                             event);
    return api->clEnqueueReadBufferRect(queue, from->handle, CL_FALSE, source, start, size,
                                        from_pitch, 0, to_pitch, 0, to->host, 0, NULL, event);
}

bool opencl_start_copy(struct device *device, const struct prepared_op *kernel, cl_event *event,
                       struct failure *failure) {
    const struct opencl_api *api = &device->context.api;
    const struct place *from = &kernel->places.items[0], *to = from + 1;
    /* A driver may read pageable memory as the copy is queued, before earlier ones have filled it.
     */
    if (!from->handle && !OPENCL_TRY("copying", clFinish(kernel->queue)))
        return false;
    if (!from->handle && !to->handle) {
        host_copy(to->host, from->host, &kernel->region);
        return true;
    }
    return opencl_check(kernel->region.height > 1
                            ? copy_rows(api, kernel->queue, from, to, &kernel->region, event)
                            : copy_row(api, kernel->queue, from, to, kernel->region.width, event),
                        "copying", failure);
}

static bool bind_buffer(struct device *device, struct prepared_op *kernel,
                        const struct binding *binding, size_t position, struct failure *failure) {
    const struct argument *argument = &binding->operation->arguments.items[position];
    const struct buffer *buffer = &binding->buffers[argument->buffer];
    struct place place = place_of(binding, position);
    uint64_t *value = kernel->packed.values[position];
    if (placement_is_on_host(buffer->placement)) {
        *value = (uintptr_t)place.host;
        const struct opencl_memory *memory =
            (const struct opencl_memory *)binding->memories[argument->buffer];
        if (!place.host)
            LIST_ADD(NULL, kernel->places,
                     (struct place){memory->whole, NULL, memory->memory.front + place.offset,
                                    memory_extent(&memory->memory), position});
        return true;
    }
    if (binding->binary->parameters.items[position].kind != PARAMETER_POINTER)
        return failure_set(
            failure, STATUS_COMPILE_ERROR,
            "'%s' is on the device, so the call gets a cl_mem, but it takes a pointer to numbers",
            buffer->name);
    if (place.offset && (place.handle = opencl_view(device, binding->memories[argument->buffer],
                                                    place.offset, failure)))
        LIST_ADD(NULL, kernel->views, place.handle);
    *value = (uintptr_t)place.handle;
    return place.handle != NULL;
}

bool opencl_prepare_call(struct device *device, struct prepared_op *kernel,
                         const struct binding *binding, struct failure *failure) {
    kernel->function = binding->module->library.entry;
    packed_arguments_init(&kernel->packed, binding->operation);
    for (size_t i = 0; i < binding->operation->arguments.count; i++) {
        enum argument_kind kind = binding->operation->arguments.items[i].kind;
        if (kind == ARGUMENT_STREAM)
            kernel->packed.values[i][0] = (uintptr_t)kernel->queue;
        if (kind == ARGUMENT_BUFFER && !bind_buffer(device, kernel, binding, i, failure))
            return false;
    }
    return true;
}

/* A GPU's pinned buffers have a host address only while they are mapped. A mapping may be a copy,
 * so it takes in the guards, and a buffer that is passed twice is mapped once. */
bool opencl_make_call(struct device *device, struct prepared_op *kernel, struct failure *failure) {
    const char *action = "lending a pinned buffer to the call";
    EACH(place, kernel->places) {
        struct place *first = kernel->places.items;
        cl_int result = CL_SUCCESS;
        while (first->handle != place->handle)
            first++;
        if (first == place)
            place->host = device->context.api.clEnqueueMapBuffer(
                kernel->queue, place->handle, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, place->size,
                0, NULL, NULL, &result);
        if (!opencl_check(result, action, failure))
            return false;
        kernel->packed.values[place->position][0] = (uintptr_t)(first->host + place->offset);
    }
    kernel->function(kernel->packed.pointers);
    EACH(place, kernel->places)
        if (place->host && !OPENCL_TRY(action, clEnqueueUnmapMemObject(kernel->queue, place->handle,
                                                                       place->host, 0, NULL, NULL)))
            return false;
    return true;
}
