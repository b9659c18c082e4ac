/* An operation with its arguments, and a launch also with its geometry. */
#include <stdlib.h>

#include "backend/cuda/cuda.h"

size_t cuda_kernel_attribute(struct device *device, const struct prepared_op *kernel,
                             CUfunction_attribute which) {
    int value = 0;
    device->api.cuFuncGetAttribute(&value, which, kernel->function);
    return (size_t)value;
}

static bool bind_texture(struct device *device, struct prepared_op *kernel,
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
    LIST_ADD(NULL, kernel->textures, texture);
    *value = texture;
    return true;
}

static bool bind_constant(struct device *device, const struct binding *binding, size_t buffer,
                          struct failure *failure) {
    const char *name = binding->buffers[buffer].name;
    struct text variable = {0};
    text_format(&variable, "ks_constant_%s", name);
    bool found = false;
    bool ok = cuda_set_symbol(device, binding->module, variable.bytes, binding->memories[buffer],
                              &found, failure);
    text_release(&variable);
    return ok && (found || failure_set(failure, STATUS_COMPILE_ERROR,
                                       "the kernel has no KS_TABLE(%s) in constant memory", name));
}

static bool bind_argument(struct device *device, struct prepared_op *kernel,
                          const struct binding *binding, size_t position, struct failure *failure) {
    const struct argument *argument = &binding->operation->arguments.items[position];
    uint64_t *value = kernel->arguments.values[position];
    if (argument->kind == ARGUMENT_STREAM)
        *value = (uintptr_t)kernel->stream;
    if (argument->kind != ARGUMENT_BUFFER)
        return true;
    unsigned char *host = kernel->kind == OPERATION_CALL ? host_address(binding, position) : NULL;
    *value = host ? (uintptr_t)host : cuda_address(binding, position);
    if (binding->includes_guards)
        return true;
    switch (binding->binary->parameters.items[position].kind) {
    case PARAMETER_TEXTURE:
        return bind_texture(device, kernel, &binding->buffers[argument->buffer], value, failure);
    case PARAMETER_CONSTANT: return bind_constant(device, binding, argument->buffer, failure);
    default: return true;
    }
}

static bool choose_geometry(struct device *device, struct prepared_op *kernel,
                            const struct launch *launch, struct failure *failure) {
    int least_grid = 0, chosen = 0;
    kernel->shared_bytes = (unsigned)launch->shared_bytes;
    /* The limit is the function's, and another step may need more of it, so it is only raised. */
    const CUfunction_attribute limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    if (launch->shared_bytes > cuda_kernel_attribute(device, kernel, limit) &&
        !CUDA_TRY("reserving shared memory",
                  cuFuncSetAttribute(kernel->function, limit, (int)launch->shared_bytes)))
        return false;
    if (!launch->block[0] &&
        !CUDA_TRY("choosing a block",
                  cuOccupancyMaxPotentialBlockSize(&least_grid, &chosen, kernel->function, NULL,
                                                   launch->shared_bytes, 0)))
        return false;
    for (int i = 0; i < 3; i++) {
        size_t block = launch->block[0] ? launch->block[i] : i || chosen < 1 ? 1 : (size_t)chosen;
        size_t grid =
            launch->block[0] ? launch->grid[i] : round_up(launch->items[i], block) / block;
        kernel->block[i] = (unsigned)block;
        kernel->grid[i] = grid < UINT32_MAX ? (unsigned)grid : UINT32_MAX;
    }
    return true;
}

static bool prepare_kind(struct device *device, struct prepared_op *kernel,
                         const struct binding *binding, double *metrics, struct failure *failure) {
    const struct operation *operation = binding->operation;
    if (kernel->kind == OPERATION_COPY) {
        kernel->copy = cuda_describe_copy(binding);
        EACH(end, operation->arguments)
            kernel->uses_host |= binding->buffers[end->buffer].placement == PLACEMENT_HOST;
        kernel->uses_host |= kernel->copy.srcHost && kernel->copy.dstHost;
        return true;
    }
    packed_arguments_init(&kernel->arguments, operation);
    kernel->call = binding->module->library.entry;
    kernel->uses_host = kernel->kind == OPERATION_CALL;
    if (metrics && kernel->kind == OPERATION_KERNEL)
        metrics[METRIC_SPILLED_BYTES] = binding->binary->spilled_bytes;
    bool ok = kernel->kind == OPERATION_CALL ||
              (CUDA_TRY("finding the kernel",
                        cuModuleGetFunction(&kernel->function, binding->module->handle,
                                            binding->entry)) &&
               choose_geometry(device, kernel, &operation->launch, failure) &&
               (!metrics || cuda_read_limits(device, kernel, metrics, failure)));
    for (size_t i = 0; ok && i < operation->arguments.count; i++)
        ok = bind_argument(device, kernel, binding, i, failure);
    return ok;
}

struct prepared_op *cuda_prepare(struct device *device, const struct binding *binding,
                                 double *metrics, struct failure *failure) {
    CUstream *stream = &device->streams[binding->operation->stream];
    if (!*stream && !CUDA_TRY("making a stream", cuStreamCreate(stream, CU_STREAM_DEFAULT)))
        return NULL;
    struct prepared_op *kernel = memory_new(1, sizeof *kernel);
    kernel->kind = binding->operation->kind;
    kernel->stream = *stream;
    if (prepare_kind(device, kernel, binding, metrics, failure))
        return kernel;
    cuda_discard(device, kernel);
    return NULL;
}

void cuda_discard(struct device *device, struct prepared_op *kernel) {
    EACH(texture, kernel->textures)
        device->api.cuTexObjectDestroy(*texture);
    free(kernel->textures.items);
    packed_arguments_release(&kernel->arguments);
    free(kernel);
}
