/* An operation with its arguments, and a launch also with its geometry. */
#include <stdlib.h>

#include "backend/cuda/cuda.h"

size_t cuda_kernel_attribute(struct cuda_device *device, const struct cuda_op *op,
                             CUfunction_attribute which) {
    int value = 0;
    device->api.cuFuncGetAttribute(&value, which, op->function);
    return (size_t)value;
}

static bool bind_texture(struct cuda_device *device, struct cuda_op *op,
                         const struct buffer *buffer, uint64_t *value, struct failure *failure) {
    size_t size = dtypes[buffer->type].size;
    CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_LINEAR};
    resource.res.linear.devPtr = *value;
    resource.res.linear.sizeInBytes = buffer_bytes(buffer);
    resource.res.linear.numChannels = size == 8 ? 2 : 1;
    resource.res.linear.format = size == 1   ? CU_AD_FORMAT_UNSIGNED_INT8
                                 : size == 2 ? CU_AD_FORMAT_UNSIGNED_INT16
                                             : CU_AD_FORMAT_UNSIGNED_INT32;
    CUDA_TEXTURE_DESC sampling = {.flags = CU_TRSF_READ_AS_INTEGER};
    CUtexObject texture;
    if (!CUDA_TRY("making a texture", cuTexObjectCreate(&texture, &resource, &sampling, NULL)))
        return false;
    LIST_ADD(NULL, op->textures, texture);
    *value = texture;
    return true;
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

static bool bind_handle(struct cuda_device *device, struct cuda_op *op,
                        const struct op_binding *binding, struct argument_handle handle,
                        struct failure *failure) {
    const struct argument *argument = handle.argument;
    if (argument->kind == ARGUMENT_STREAM) {
        *handle.value = (uintptr_t)op->stream;
        return true;
    }
    unsigned char *host = op->kind == OPERATION_CALL ? host_address(binding, argument) : NULL;
    *handle.value = host ? (uintptr_t)host : cuda_address(binding, argument);
    if (handle.kind == PARAMETER_TEXTURE)
        return bind_texture(device, op, &binding->buffers[argument->buffer], handle.value, failure);
    return handle.kind != PARAMETER_CONSTANT ||
           bind_constant(device, binding, argument->buffer, failure);
}

static bool choose_geometry(struct cuda_device *device, struct cuda_op *op,
                            const struct launch *launch, struct failure *failure) {
    int min_grid = 0, chosen = 0;
    op->shared_bytes = (unsigned)launch->shared_bytes;
    /* The limit is the function's, and another step may need more of it, so it is only raised. */
    const CUfunction_attribute limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    if (launch->shared_bytes > cuda_kernel_attribute(device, op, limit) &&
        !CUDA_TRY("reserving shared memory",
                  cuFuncSetAttribute(op->function, limit, (int)launch->shared_bytes)))
        return false;
    if (!launch->block[0] && !CUDA_TRY("choosing a block", cuOccupancyMaxPotentialBlockSize(
                                                               &min_grid, &chosen, op->function,
                                                               NULL, launch->shared_bytes, 0)))
        return false;
    for (int i = 0; i < 3; i++) {
        size_t block = launch->block[0] ? launch->block[i] : i || chosen < 1 ? 1 : (size_t)chosen;
        size_t grid =
            launch->block[0] ? launch->grid[i] : round_up(launch->items[i], block) / block;
        op->block[i] = (unsigned)block;
        op->grid[i] = grid < UINT32_MAX ? (unsigned)grid : UINT32_MAX;
    }
    return true;
}

static CUDA_MEMCPY2D describe_copy(const struct op_binding *binding) {
    const struct region *region = &binding->operation->region;
    const struct argument *from = binding->operation->arguments.items, *to = from + 1;
    CUDA_MEMCPY2D copy = {
        .srcMemoryType = CU_MEMORYTYPE_DEVICE,
        .srcDevice = cuda_address(binding, from),
        .srcPitch = region->from_pitch,
        .dstMemoryType = CU_MEMORYTYPE_DEVICE,
        .dstDevice = cuda_address(binding, to),
        .dstPitch = region->to_pitch,
        .WidthInBytes = region->width,
        .Height = region->height,
    };
    if ((copy.srcHost = host_address(binding, from)))
        copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    if ((copy.dstHost = host_address(binding, to)))
        copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    return copy;
}

/* Does all that depends on the operation's arguments, geometry and stream. */
static bool bind(struct cuda_device *device, struct cuda_op *op, const struct op_binding *binding,
                 double *metrics, struct failure *failure) {
    const struct operation *operation = binding->operation;
    CUstream *stream = &device->streams[operation->stream];
    if (!*stream && !CUDA_TRY("making a stream", cuStreamCreate(stream, CU_STREAM_DEFAULT)))
        return false;
    op->stream = *stream;
    if (op->kind == OPERATION_COPY) {
        op->copy = describe_copy(binding);
        EACH(end, operation->arguments)
            op->uses_host |= binding->buffers[end->buffer].placement == PLACEMENT_HOST;
        op->uses_host |= op->copy.srcHost && op->copy.dstHost;
        return true;
    }
    packed_arguments_release(&op->arguments);
    packed_arguments_init(&op->arguments, operation, binding->binary);
    op->uses_host = op->kind == OPERATION_CALL;
    if (metrics && op->kind == OPERATION_KERNEL)
        metrics[METRIC_SPILLED_BYTES] = binding->binary->spilled_bytes;
    bool ok = op->kind == OPERATION_CALL ||
              (choose_geometry(device, op, &operation->launch, failure) &&
               (!metrics || cuda_read_limits(device, op, metrics, failure)));
    EACH(handle, op->arguments.handles)
        ok = ok && bind_handle(device, op, binding, *handle, failure);
    return ok;
}

struct prepared_op *cuda_prepare(struct device *base, const struct op_binding *binding,
                                 double *metrics, struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    const struct cuda_module *module = (const struct cuda_module *)binding->module;
    struct cuda_op *op = memory_new(1, sizeof *op);
    op->kind = binding->operation->kind;
    op->call = module ? module->library.entry : NULL;
    if ((!module || op->kind != OPERATION_KERNEL ||
         CUDA_TRY("finding the kernel",
                  cuModuleGetFunction(&op->function, module->handle, binding->entry))) &&
        bind(device, op, binding, metrics, failure))
        return (struct prepared_op *)op;
    cuda_discard(base, (struct prepared_op *)op);
    return NULL;
}

bool cuda_rebind(struct device *base, struct prepared_op *prepared,
                 const struct op_binding *binding, struct failure *failure) {
    return bind((struct cuda_device *)base, (struct cuda_op *)prepared, binding, NULL, failure);
}

void cuda_discard(struct device *base, struct prepared_op *prepared) {
    struct cuda_device *device = (struct cuda_device *)base;
    struct cuda_op *op = (struct cuda_op *)prepared;
    EACH(texture, op->textures)
        device->api.cuTexObjectDestroy(*texture);
    free(op->textures.items);
    packed_arguments_release(&op->arguments);
    free(op);
}
