/* Copies and calls: the operations that are no kernels. */
#include "backend/opencl/opencl.h"

static struct buffer_ref ref_of(const struct op_binding *binding, const struct argument *argument) {
    const struct opencl_memory *memory =
        (const struct opencl_memory *)binding->memories[argument->buffer];
    return (struct buffer_ref){memory->elements, host_address(binding, argument), argument->offset,
                               memory->memory.size - argument->offset, NULL};
}

bool opencl_prepare_copy(struct opencl_op *op, const struct op_binding *binding,
                         struct failure *failure) {
    const struct argument *ends = binding->operation->arguments.items;
    struct buffer_ref from = ref_of(binding, ends), to = ref_of(binding, ends + 1);
    const struct region *region = &op->region;
    LIST_ADD(NULL, op->refs, from);
    LIST_ADD(NULL, op->refs, to);
    bool is_within_one = from.handle && from.handle == to.handle;
    return !is_within_one || region->height == 1 || region->from_pitch == region->to_pitch ||
           failure_set(failure, STATUS_SKIPPED,
                       "OpenCL cannot copy between two pitches within one buffer");
}

static cl_int copy_row(const struct opencl_api *api, cl_command_queue queue,
                       const struct buffer_ref *from, const struct buffer_ref *to, size_t size,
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
                        const struct buffer_ref *from, const struct buffer_ref *to,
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

bool opencl_start_copy(struct opencl_device *device, const struct opencl_op *op, cl_event *event,
                       struct failure *failure) {
    const struct opencl_api *api = &device->context.api;
    const struct buffer_ref *from = &op->refs.items[0], *to = from + 1;
    /* A driver may read pageable memory as the copy is queued, before earlier ones have filled it.
     */
    if (!from->handle && !OPENCL_TRY("copying", clFinish(op->queue)))
        return false;
    if (!from->handle && !to->handle) {
        host_copy(to->host, from->host, &op->region);
        return true;
    }
    return opencl_check(op->region.height > 1
                            ? copy_rows(api, op->queue, from, to, &op->region, event)
                            : copy_row(api, op->queue, from, to, op->region.width, event),
                        "copying", failure);
}

static bool bind_buffer(struct opencl_device *device, struct opencl_op *op,
                        const struct op_binding *binding, struct argument_handle handle,
                        struct failure *failure) {
    const struct argument *argument = handle.argument;
    const struct buffer *buffer = &binding->buffers[argument->buffer];
    struct buffer_ref ref = ref_of(binding, argument);
    if (placement_is_on_host(buffer->placement)) {
        *handle.value = (uintptr_t)ref.host;
        const struct opencl_memory *memory =
            (const struct opencl_memory *)binding->memories[argument->buffer];
        if (!ref.host)
            LIST_ADD(NULL, op->refs,
                     (struct buffer_ref){memory->whole, NULL, memory->memory.front + ref.offset,
                                         memory_extent(&memory->memory), handle.value});
        return true;
    }
    if (handle.kind != PARAMETER_POINTER)
        return failure_set(
            failure, STATUS_COMPILE_ERROR,
            "'%s' is on the device, so the call gets a cl_mem, but it takes a pointer to numbers",
            buffer->name);
    if (ref.offset && (ref.handle = opencl_view(device, binding->memories[argument->buffer],
                                                ref.offset, failure)))
        LIST_ADD(NULL, op->views, ref.handle);
    *handle.value = (uintptr_t)ref.handle;
    return ref.handle != NULL;
}

bool opencl_prepare_call(struct opencl_device *device, struct opencl_op *op,
                         const struct op_binding *binding, struct failure *failure) {
    op->function = ((const struct opencl_module *)binding->module)->library.entry;
    packed_arguments_init(&op->packed, binding->operation, binding->binary);
    EACH(handle, op->packed.handles)
        if (handle->argument->kind == ARGUMENT_STREAM)
            *handle->value = (uintptr_t)op->queue;
        else if (handle->argument->kind == ARGUMENT_IMAGE)
            *handle->value = (uintptr_t)opencl_image_of(binding, handle->argument);
        else if (handle->argument->kind == ARGUMENT_BUFFER &&
                 !bind_buffer(device, op, binding, *handle, failure))
            return false;
    return true;
}

/* A GPU's pinned buffers have a host address only while they are mapped. A mapping may be a copy,
 * so it takes in the guards, and a buffer that is passed twice is mapped once. */
bool opencl_make_call(struct opencl_device *device, struct opencl_op *op, struct failure *failure) {
    const char *action = "lending a pinned buffer to the call";
    EACH(ref, op->refs) {
        struct buffer_ref *first = op->refs.items;
        cl_int result = CL_SUCCESS;
        while (first->handle != ref->handle)
            first++;
        if (first == ref)
            ref->host = device->context.api.clEnqueueMapBuffer(op->queue, ref->handle, CL_TRUE,
                                                               CL_MAP_READ | CL_MAP_WRITE, 0,
                                                               ref->size, 0, NULL, NULL, &result);
        if (!opencl_check(result, action, failure))
            return false;
        *ref->value = (uintptr_t)(first->host + ref->offset);
    }
    op->function(op->packed.values.items);
    EACH(ref, op->refs)
        if (ref->host && !OPENCL_TRY(action, clEnqueueUnmapMemObject(op->queue, ref->handle,
                                                                     ref->host, 0, NULL, NULL)))
            return false;
    return true;
}
