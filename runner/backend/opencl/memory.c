/* On a CPU device a buffer is our own guarded pages, used in place. On a GPU it is a part of a
 * larger one that has guard bytes at both ends. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "backend/api/pages.h"
#include "backend/opencl/opencl.h"

static const char *const ALLOCATING = "allocating a buffer";

cl_mem opencl_view(struct opencl_device *device, struct memory *memory, size_t offset,
                   struct failure *failure) {
    const struct opencl_api *api = &device->context.api;
    cl_mem whole = ((struct opencl_memory *)memory)->whole, view;
    cl_buffer_region region = {memory->front + offset, memory->size - offset};
    cl_int result;
    if (whole)
        view = api->clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &result);
    else
        view = api->clCreateBuffer(device->context.handle, CL_MEM_USE_HOST_PTR, region.size,
                                   memory->host + region.origin, &result);
    if (result == CL_MISALIGNED_SUB_BUFFER_OFFSET)
        failure_set(failure, STATUS_SKIPPED,
                    "the device takes only offsets that are multiples of %zu bytes",
                    opencl_number(api, device->context.device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);
    else
        opencl_check(result, ALLOCATING, failure);
    return result == CL_SUCCESS ? view : NULL;
}

static bool place_on_host(struct memory *memory, const struct buffer *buffer,
                          struct failure *failure) {
    return pages_map(memory, buffer_bytes(buffer), failure) &&
           (buffer->placement != PLACEMENT_PINNED ||
            mlock(memory->host, memory_extent(memory)) == 0 ||
            failure_set(failure, STATUS_INVALID, "cannot pin '%s': %s; see ulimit -l", buffer->name,
                        strerror(errno)));
}

/* NVIDIA moves a CL_MEM_ALLOC_HOST_PTR buffer to the device when a kernel uses it. Its extension
 * cl_nv_create_buffer keeps it on the host, as other vendors do without one. */
static cl_mem create_pinned(struct opencl_device *device, size_t size, cl_int *result) {
    enum { LOCATION_HOST_NV = 1 };
    const struct opencl_api *api = &device->context.api;
    cl_platform_id platform = NULL;
    api->clGetDeviceInfo(device->context.device, CL_DEVICE_PLATFORM, sizeof platform, &platform,
                         NULL);
    cl_mem (*create)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *) =
        api->clGetExtensionFunctionAddressForPlatform(platform, "clCreateBufferNV");
    if (create)
        return create(device->context.handle, CL_MEM_READ_WRITE, LOCATION_HOST_NV, size, NULL,
                      result);
    return api->clCreateBuffer(device->context.handle, CL_MEM_ALLOC_HOST_PTR, size, NULL, result);
}

static bool place_on_device(struct opencl_device *device, struct opencl_memory *own,
                            const struct buffer *buffer, struct failure *failure) {
    /* An image starts where its buffer does; and nothing can write through it. */
    size_t guard = buffer->placement == PLACEMENT_TEXTURE ? 0 : FRONT_GUARD_BYTES,
           size = buffer_bytes(buffer);
    own->memory =
        (struct memory){guard, size, round_up(size, BUFFER_ALIGNMENT) - size + guard, .host = NULL};
    size_t extent = memory_extent(&own->memory);
    cl_int result;
    own->whole = buffer->placement == PLACEMENT_PINNED
                     ? create_pinned(device, extent, &result)
                     : device->context.api.clCreateBuffer(device->context.handle, CL_MEM_READ_WRITE,
                                                          extent, NULL, &result);
    return opencl_check(result, ALLOCATING, failure);
}

static cl_image_format image_format(const struct buffer *buffer) {
    static const cl_channel_type types[TYPE_COUNT][2] = {
        /* as they are, and scaled */
        [TYPE_FLOAT] = {CL_FLOAT},
        [TYPE_HALF] = {CL_HALF_FLOAT},
        [TYPE_INT8] = {CL_SIGNED_INT8, CL_SNORM_INT8},
        [TYPE_INT16] = {CL_SIGNED_INT16, CL_SNORM_INT16},
        [TYPE_INT32] = {CL_SIGNED_INT32},
        [TYPE_UINT8] = {CL_UNSIGNED_INT8, CL_UNORM_INT8},
        [TYPE_UINT16] = {CL_UNSIGNED_INT16, CL_UNORM_INT16},
        [TYPE_UINT32] = {CL_UNSIGNED_INT32}};
    unsigned channels = buffer->image.channels;
    return (cl_image_format){channels == 1   ? CL_R
                             : channels == 2 ? CL_RG
                                             : CL_RGBA,
                             types[buffer->type][buffer->image.is_scaled]};
}

static bool make_image(struct opencl_device *device, struct opencl_memory *own,
                       const struct buffer *buffer, struct failure *failure) {
    static const cl_mem_object_type kinds[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                               CL_MEM_OBJECT_IMAGE3D};
    size_t dimensions = image_extent(buffer, own->extent);
    cl_image_format format = image_format(buffer);
    cl_image_desc description = {kinds[dimensions - 1], own->extent[0], own->extent[1],
                                 .image_depth = own->extent[2]};
    cl_int result;
    own->image = device->context.api.clCreateImage(
        device->context.handle, buffer->role == ROLE_IN ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE,
        &format, &description, NULL, &result);
    if (result == CL_IMAGE_FORMAT_NOT_SUPPORTED)
        return failure_set(failure, STATUS_SKIPPED,
                           "the device has no %zu-D images with %u channels of %s", dimensions,
                           buffer->image.channels, dtypes[buffer->type].name);
    if (result == CL_INVALID_IMAGE_SIZE)
        return failure_set(failure, STATUS_INVALID, "'%s' is over the device's limits for an image",
                           buffer->name);
    return opencl_check(result, "making an image", failure);
}

struct memory *opencl_alloc(struct device *base, const struct buffer *buffer,
                            struct failure *failure) {
    struct opencl_device *device = (struct opencl_device *)base;
    struct opencl_memory *own = memory_new(1, sizeof *own);
    bool is_apart = base->info->is_gpu && buffer->placement == PLACEMENT_HOST;
    bool ok = base->info->is_gpu && !is_apart ? place_on_device(device, own, buffer, failure)
                                              : place_on_host(&own->memory, buffer, failure);
    if (ok && !is_apart)
        own->elements =
            own->memory.front ? opencl_view(device, &own->memory, 0, failure) : own->whole;
    if (ok && (is_apart || own->elements) &&
        (!buffer->image.channels || make_image(device, own, buffer, failure)))
        return &own->memory;
    opencl_free(base, &own->memory);
    return NULL;
}

void opencl_free(struct device *base, struct memory *memory) {
    struct opencl_device *device = (struct opencl_device *)base;
    struct opencl_memory *own = (struct opencl_memory *)memory;
    device->context.api.clFinish(device->queues[0]);
    if (own->elements && own->elements != own->whole)
        device->context.api.clReleaseMemObject(own->elements);
    if (own->image)
        device->context.api.clReleaseMemObject(own->image);
    if (own->whole)
        device->context.api.clReleaseMemObject(own->whole);
    pages_unmap(memory);
    free(own);
}

static cl_mem whole_of(const struct memory *memory) {
    return ((const struct opencl_memory *)memory)->whole;
}

bool opencl_write(struct device *base, struct memory *to, size_t offset, const void *from,
                  size_t size, struct failure *failure) {
    struct opencl_device *device = (struct opencl_device *)base;
    return OPENCL_TRY("uploading", clEnqueueWriteBuffer(device->queues[0], whole_of(to), CL_TRUE,
                                                        offset, size, from, 0, NULL, NULL)) &&
           OPENCL_TRY("uploading", clFinish(device->queues[0]));
}

bool opencl_read(struct device *base, struct memory *from, size_t offset, void *to, size_t size,
                 struct failure *failure) {
    struct opencl_device *device = (struct opencl_device *)base;
    return OPENCL_TRY("downloading", clEnqueueReadBuffer(device->queues[0], whole_of(from), CL_TRUE,
                                                         offset, size, to, 0, NULL, NULL));
}

bool opencl_copy(struct device *base, struct memory *to, size_t to_offset, struct memory *from,
                 size_t from_offset, size_t size, struct failure *failure) {
    struct opencl_device *device = (struct opencl_device *)base;
    return OPENCL_TRY("copying",
                      clEnqueueCopyBuffer(device->queues[0], whole_of(from), whole_of(to),
                                          from_offset, to_offset, size, 0, NULL, NULL));
}

bool opencl_fill(struct device *base, struct memory *to, size_t offset, unsigned char byte,
                 size_t size, struct failure *failure) {
    struct opencl_device *device = (struct opencl_device *)base;
    unsigned char pattern[4]; /* a wide one is faster, where it fits */
    memset(pattern, byte, sizeof pattern);
    size_t width = (offset | size) % sizeof pattern ? 1 : sizeof pattern;
    return OPENCL_TRY("filling", clEnqueueFillBuffer(device->queues[0], whole_of(to), pattern,
                                                     width, offset, size, 0, NULL, NULL));
}

bool opencl_copy_image(struct device *base, struct memory *memory, enum image_copy direction,
                       unsigned stream, struct failure *failure) {
    static const size_t origin[3] = {0};
    struct opencl_device *device = (struct opencl_device *)base;
    const struct opencl_memory *own = (const struct opencl_memory *)memory;
    cl_command_queue queue = device->queues[stream];
    return direction == IMAGE_COPY_TO_IMAGE
               ? OPENCL_TRY("copying an image",
                            clEnqueueCopyBufferToImage(queue, own->elements, own->image, 0, origin,
                                                       own->extent, 0, NULL, NULL))
               : OPENCL_TRY("copying an image",
                            clEnqueueCopyImageToBuffer(queue, own->image, own->elements, origin,
                                                       own->extent, 0, 0, NULL, NULL));
}
