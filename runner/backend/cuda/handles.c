/* The values that CUDA passes for buffers, streams, images, tensor maps and arrays of pointers. */
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/cuda.h"

static bool make_texture(struct cuda_device *device, struct cuda_op *op,
                         const CUDA_RESOURCE_DESC *resource, const CUDA_TEXTURE_DESC *sampling,
                         uint64_t *value, struct failure *failure) {
    CUtexObject texture;
    if (!CUDA_TRY("making a texture", cuTexObjectCreate(&texture, resource, sampling, NULL)))
        return false;
    LIST_ADD(NULL, op->textures, texture);
    *value = texture;
    return true;
}

static bool bind_texture_table(struct cuda_device *device, struct cuda_op *op,
                               const struct buffer *buffer, uint64_t *value,
                               struct failure *failure) {
    size_t size = dtypes[buffer->type].size;
    CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_LINEAR};
    resource.res.linear.devPtr = *value;
    resource.res.linear.sizeInBytes = buffer_bytes(buffer);
    resource.res.linear.numChannels = size == 8 ? 2 : 1;
    resource.res.linear.format = size == 1   ? CU_AD_FORMAT_UNSIGNED_INT8
                                 : size == 2 ? CU_AD_FORMAT_UNSIGNED_INT16
                                             : CU_AD_FORMAT_UNSIGNED_INT32;
    CUDA_TEXTURE_DESC sampling = {.flags = CU_TRSF_READ_AS_INTEGER};
    return make_texture(device, op, &resource, &sampling, value, failure);
}

static bool bind_constant(struct cuda_device *device, const struct op_binding *binding,
                          size_t buffer, struct failure *failure) {
    const char *name = binding->buffers[buffer].name;
    struct text variable = {0};
    text_format(&variable, "ks_constant_%s", name);
    bool found = false;
    bool ok = cuda_set_symbol(&device->base, binding->module, variable.bytes,
                              binding->memories[buffer], &found, failure);
    text_release(&variable);
    return ok && (found || failure_set(failure, STATUS_COMPILE_ERROR,
                                       "the kernel has no KS_TABLE(%s) in constant memory", name));
}

static bool bind_buffer(struct cuda_device *device, struct cuda_op *op,
                        const struct op_binding *binding, struct argument_handle handle,
                        struct failure *failure) {
    const struct argument *argument = handle.argument;
    unsigned char *host = op->kind == OPERATION_CALL ? host_address(binding, argument) : NULL;
    *handle.value = host ? (uintptr_t)host : cuda_address(binding, argument);
    if (handle.kind == PARAMETER_TEXTURE)
        return bind_texture_table(device, op, &binding->buffers[argument->buffer], handle.value,
                                  failure);
    return handle.kind != PARAMETER_CONSTANT ||
           bind_constant(device, binding, argument->buffer, failure);
}

static bool bind_image(struct cuda_device *device, struct cuda_op *op,
                       const struct op_binding *binding, struct argument_handle handle,
                       struct failure *failure) {
    static const CUaddress_mode edges[EDGE_COUNT] = {[EDGE_CLAMP] = CU_TR_ADDRESS_MODE_CLAMP,
                                                     [EDGE_WRAP] = CU_TR_ADDRESS_MODE_WRAP,
                                                     [EDGE_MIRROR] = CU_TR_ADDRESS_MODE_MIRROR,
                                                     [EDGE_BORDER] = CU_TR_ADDRESS_MODE_BORDER};
    struct sampler sampler = handle.argument->sampler;
    size_t position = handle.argument->members.items->buffer;
    const struct buffer *buffer = &binding->buffers[position];
    CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_ARRAY};
    resource.res.array.hArray = ((const struct cuda_memory *)binding->memories[position])->image;
    bool reads_integers = !dtypes[buffer->type].is_real && !buffer->image.is_scaled;
    CUDA_TEXTURE_DESC sampling = {
        {edges[sampler.edge], edges[sampler.edge], edges[sampler.edge]},
        sampler.filter == FILTER_LINEAR ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT,
        .flags = (reads_integers ? CU_TRSF_READ_AS_INTEGER : 0U) |
                 (sampler.is_normalized ? CU_TRSF_NORMALIZED_COORDINATES : 0U)};
    if (!sampler.is_writable)
        return make_texture(device, op, &resource, &sampling, handle.value, failure);
    CUsurfObject surface;
    if (!CUDA_TRY("making a surface", cuSurfObjectCreate(&surface, &resource)))
        return false;
    LIST_ADD(NULL, op->surfaces, surface);
    *handle.value = surface;
    return true;
}

/* Gives the address of device memory that lasts as long as the operation. */
static bool reserve(struct cuda_device *device, struct cuda_op *op, size_t size, uint64_t *value,
                    struct failure *failure) {
    CUdeviceptr address;
    if (!CUDA_TRY("passing an argument", cuMemAlloc(&address, size)))
        return false;
    LIST_ADD(NULL, op->uploads, address);
    *value = address;
    return true;
}

static bool upload(struct cuda_device *device, struct cuda_op *op, const void *bytes, size_t size,
                   uint64_t *value, struct failure *failure) {
    return reserve(device, op, size, value, failure) &&
           CUDA_TRY("passing an argument", cuMemcpyHtoD(*value, bytes, size));
}

/* The type matters only to copies that add or compare. The others need only its size. */
static CUtensorMapDataType tensor_map_type(enum dtype type) {
    size_t size = dtypes[type].size;
    switch (type) {
    case TYPE_FLOAT: return CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
    case TYPE_DOUBLE: return CU_TENSOR_MAP_DATA_TYPE_FLOAT64;
    case TYPE_HALF: return CU_TENSOR_MAP_DATA_TYPE_FLOAT16;
    case TYPE_BFLOAT16: return CU_TENSOR_MAP_DATA_TYPE_BFLOAT16;
    case TYPE_INT32: return CU_TENSOR_MAP_DATA_TYPE_INT32;
    case TYPE_INT64: return CU_TENSOR_MAP_DATA_TYPE_INT64;
    default:
        return size == 1   ? CU_TENSOR_MAP_DATA_TYPE_UINT8
               : size == 2 ? CU_TENSOR_MAP_DATA_TYPE_UINT16
               : size == 4 ? CU_TENSOR_MAP_DATA_TYPE_UINT32
                           : CU_TENSOR_MAP_DATA_TYPE_UINT64;
    }
}

/* The driver lists dimensions from the innermost, and leaves out the stride of that one. */
static bool bind_tensor_map(struct cuda_device *device, struct cuda_op *op,
                            const struct op_binding *binding, struct argument_handle handle,
                            struct failure *failure) {
    const struct argument *member = handle.argument->members.items;
    const struct buffer *buffer = &binding->buffers[member->buffer];
    const struct tensor_map *wanted = &handle.argument->tensor_map;
    cuuint64_t sizes[MAX_RANK], strides[MAX_RANK], stride = dtypes[buffer->type].size;
    cuuint32_t box[MAX_RANK], steps[MAX_RANK];
    for (size_t i = 0; i < buffer->rank; i++) {
        sizes[i] = buffer->shape[buffer->rank - 1 - i];
        strides[i] = stride *= sizes[i];
        box[i] = (cuuint32_t)wanted->box[buffer->rank - 1 - i];
        steps[i] = 1;
    }
    CUtensorMapSwizzle swizzle = wanted->swizzle_bytes == 128  ? CU_TENSOR_MAP_SWIZZLE_128B
                                 : wanted->swizzle_bytes == 64 ? CU_TENSOR_MAP_SWIZZLE_64B
                                 : wanted->swizzle_bytes == 32 ? CU_TENSOR_MAP_SWIZZLE_32B
                                                               : CU_TENSOR_MAP_SWIZZLE_NONE;
    CUtensorMap map;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes a device's address as a pointer
    void *address = (void *)cuda_address(binding, member);
    if (!CUDA_TRY("making a tensor map",
                  v12.cuTensorMapEncodeTiled(
                      &map, tensor_map_type(buffer->type), (cuuint32_t)buffer->rank, address, sizes,
                      strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
                      CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE)))
        return false;
    if (handle.kind == PARAMETER_POINTER)
        return upload(device, op, &map, sizeof map, handle.value, failure);
    memcpy(handle.value, &map, sizeof map);
    return true;
}

/* An array of pointers to pageable memory is of use only on the host, so it stays there. */
static bool bind_pointers(struct cuda_device *device, struct cuda_op *op,
                          const struct op_binding *binding, struct argument_handle handle,
                          struct failure *failure) {
    argument_list members = handle.argument->members;
    EACH(member, members)
        if (member->kind == ARGUMENT_BUFFER &&
            binding->buffers[member->buffer].placement == PLACEMENT_HOST)
            return true;
    void *array;
    memcpy(&array, handle.value, sizeof array);
    return upload(device, op, array, members.count * sizeof(uint64_t), handle.value, failure);
}

static bool bind_handle(struct cuda_device *device, struct cuda_op *op,
                        const struct op_binding *binding, struct argument_handle handle,
                        struct failure *failure) {
    switch (handle.argument->kind) {
    case ARGUMENT_BUFFER: return bind_buffer(device, op, binding, handle, failure);
    case ARGUMENT_IMAGE: return bind_image(device, op, binding, handle, failure);
    case ARGUMENT_TENSOR_MAP: return bind_tensor_map(device, op, binding, handle, failure);
    case ARGUMENT_POINTERS: return bind_pointers(device, op, binding, handle, failure);
    case ARGUMENT_WORKSPACE:
        return reserve(device, op, handle.argument->local_bytes, handle.value, failure);
    default: *handle.value = (uintptr_t)op->stream; return true;
    }
}

bool cuda_bind_handles(struct cuda_device *device, struct cuda_op *op,
                       const struct op_binding *binding, struct failure *failure) {
    EACH(handle, op->arguments.handles)
        if (!bind_handle(device, op, binding, *handle, failure))
            return false;
    return true;
}

void cuda_release_handles(struct cuda_device *device, struct cuda_op *op) {
    EACH(texture, op->textures)
        device->api.cuTexObjectDestroy(*texture);
    EACH(surface, op->surfaces)
        device->api.cuSurfObjectDestroy(*surface);
    EACH(address, op->uploads)
        device->api.cuMemFree(*address);
    free(op->textures.items);
    free(op->surfaces.items);
    free(op->uploads.items);
}
