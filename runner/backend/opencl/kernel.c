/* A kernel with its arguments and geometry. */
#include <math.h>
#include <stdlib.h>

#include "backend/opencl/opencl.h"
#include "base/units.h"

static cl_mem make_texture_table(struct opencl_device *device, const struct buffer *buffer,
                                 cl_mem elements, struct failure *failure) {
    size_t size = dtypes[buffer->type].size;
    cl_image_format format = {CL_R, size == 1   ? CL_UNSIGNED_INT8
                                    : size == 2 ? CL_UNSIGNED_INT16
                                                : CL_UNSIGNED_INT32};
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER,
                                 .image_width = buffer->count * (size > 4 ? size / 4 : 1),
                                 .buffer = elements};
    cl_int result;
    cl_mem image = device->context.api.clCreateImage(device->context.handle, CL_MEM_READ_ONLY,
                                                     &format, &description, NULL, &result);
    return opencl_check(result, "making a texture", failure) ? image : NULL;
}

static bool set_value(struct opencl_device *device, struct opencl_op *op, cl_uint *position,
                      size_t size, const void *value, const struct argument *argument,
                      struct failure *failure) {
    return OPENCL_TRY("passing it", clSetKernelArg(op->handle, (*position)++, size, value)) ||
           failure_set(failure, STATUS_COMPILE_ERROR, "the argument %s does not fit the kernel: %s",
                       argument->text, failure->reason);
}

static bool bind_buffer(struct opencl_device *device, struct opencl_op *op,
                        const struct op_binding *binding, size_t index, cl_uint *position,
                        struct failure *failure) {
    const struct argument *argument = &binding->operation->arguments.items[index];
    struct opencl_memory *memory = (struct opencl_memory *)binding->memories[argument->buffer];
    if (binding->includes_guards)
        return set_value(device, op, position, sizeof(cl_mem),
                         memory->whole ? &memory->whole : &memory->elements, argument, failure);
    const struct buffer *buffer = &binding->buffers[argument->buffer];
    enum parameter_kind kind = binding->binary->parameters.items[index].kind;
    if (kind == PARAMETER_CONSTANT && buffer_bytes(buffer) > device->base.info->constant_bytes)
        return failure_set(failure, STATUS_INVALID,
                           "'%s' is over the device's %s of constant memory", buffer->name,
                           units_bytes((double)device->base.info->constant_bytes).text);
    cl_mem handle =
        kind == PARAMETER_TEXTURE ? make_texture_table(device, buffer, memory->elements, failure)
        : argument->offset        ? opencl_view(device, &memory->memory, argument->offset, failure)
                                  : memory->elements;
    if (handle && handle != memory->elements)
        LIST_ADD(NULL, op->views, handle);
    return handle && set_value(device, op, position, sizeof(cl_mem), &handle, argument, failure) &&
           (kind != PARAMETER_SHARED ||
            set_value(device, op, position, buffer_bytes(buffer), NULL, argument, failure));
}

/* Fills the sampler parameters that come next, if there are any. */
static bool bind_samplers(struct opencl_device *device, struct opencl_op *op,
                          const struct binary *binary, struct sampler wanted, cl_uint *position,
                          struct failure *failure) {
    static const cl_addressing_mode edges[EDGE_COUNT] = {[EDGE_CLAMP] = CL_ADDRESS_CLAMP_TO_EDGE,
                                                         [EDGE_WRAP] = CL_ADDRESS_REPEAT,
                                                         [EDGE_MIRROR] = CL_ADDRESS_MIRRORED_REPEAT,
                                                         [EDGE_BORDER] = CL_ADDRESS_CLAMP};
    EACH(each, binary->samplers) {
        if (*each != *position)
            continue;
        cl_int result;
        cl_sampler sampler = device->context.api.clCreateSampler(
            device->context.handle, wanted.is_normalized, edges[wanted.edge],
            wanted.filter == FILTER_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &result);
        if (!opencl_check(result, "making a sampler", failure))
            return false;
        LIST_ADD(NULL, op->samplers, sampler);
        if (!OPENCL_TRY("passing a sampler",
                        clSetKernelArg(op->handle, (*position)++, sizeof(cl_sampler), &sampler)))
            return false;
    }
    return true;
}

/* The settings of the last image that is read before the argument `next`, or else of the first one.
 */
static struct sampler sampler_before(argument_list arguments, size_t next) {
    const struct argument *chosen = NULL;
    for (size_t i = 0; i < arguments.count && (i < next || !chosen); i++)
        if (arguments.items[i].kind == ARGUMENT_IMAGE && !arguments.items[i].sampler.is_writable)
            chosen = &arguments.items[i];
    return chosen ? chosen->sampler : (struct sampler){0};
}

static bool bind_argument(struct opencl_device *device, struct opencl_op *op,
                          const struct op_binding *binding, size_t index, cl_uint *position,
                          struct failure *failure) {
    const struct argument *argument = &binding->operation->arguments.items[index];
    switch (argument->kind) {
    case ARGUMENT_BUFFER: return bind_buffer(device, op, binding, index, position, failure);
    case ARGUMENT_LOCAL:
        return set_value(device, op, position, argument->local_bytes, NULL, argument, failure);
    case ARGUMENT_IMAGE:
        return set_value(device, op, position, sizeof(cl_mem),
                         &(cl_mem){opencl_image_of(binding, argument)}, argument, failure);
    default:
        return set_value(device, op, position, argument_size(argument),
                         op->packed.values.items[index], argument, failure);
    }
}

static bool bind_arguments(struct opencl_device *device, struct opencl_op *op,
                           const struct op_binding *binding, struct failure *failure) {
    argument_list arguments = binding->operation->arguments;
    cl_uint position = 0;
    packed_arguments_release(&op->packed);
    packed_arguments_init(&op->packed, binding->operation, NULL);
    for (size_t i = 0; i <= arguments.count; i++)
        if ((!binding->includes_guards &&
             !bind_samplers(device, op, binding->binary, sampler_before(arguments, i), &position,
                            failure)) ||
            (i < arguments.count && !bind_argument(device, op, binding, i, &position, failure)))
            return false;
    return true;
}

/* NaN if the driver does not tell. */
static double kernel_number(struct opencl_device *device, const struct opencl_op *op,
                            cl_kernel_work_group_info which) {
    cl_ulong number = 0;
    cl_int result = device->context.api.clGetKernelWorkGroupInfo(
        op->handle, device->context.device, which, sizeof number, &number, NULL);
    return result == CL_SUCCESS ? (double)number : NAN;
}

/* PoCL aborts on too much local memory, so it is checked here. The kernel's largest block is left
 * to the launch: NVIDIA says 256 for kernels that run with 1,024. */
static bool read_metrics(struct opencl_device *device, const struct opencl_op *op, double *metrics,
                         struct failure *failure) {
    double most = (double)device->base.info->limits[LIMIT_SHARED_BYTES];
    metrics[METRIC_SHARED_BYTES] = kernel_number(device, op, CL_KERNEL_LOCAL_MEM_SIZE);
    metrics[METRIC_KERNEL_MAX_BLOCK] = kernel_number(device, op, CL_KERNEL_WORK_GROUP_SIZE);
    metrics[METRIC_BLOCK_MULTIPLE] =
        kernel_number(device, op, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    if (device->base.info->is_gpu)
        metrics[METRIC_LOCAL_BYTES] = kernel_number(device, op, CL_KERNEL_PRIVATE_MEM_SIZE);
    return device->base.info->is_gpu || !(metrics[METRIC_SHARED_BYTES] > most) ||
           failure_set(failure, STATUS_INVALID,
                       "%s of shared memory is over the device's limit of %s",
                       units_bytes(metrics[METRIC_SHARED_BYTES]).text, units_bytes(most).text);
}

static bool bind_launch(struct opencl_device *device, struct opencl_op *op,
                        const struct op_binding *binding, struct failure *failure) {
    const struct launch *launch = &binding->operation->launch;
    for (cl_uint i = 0; i < 3; i++) {
        op->local[i] = launch->block[i];
        op->global[i] = launch->block[i] ? launch->block[i] * launch->grid[i] : launch->items[i];
        op->dimensions = !i || op->global[i] > 1 ? i + 1 : op->dimensions;
    }
    op->has_run = false;
    return bind_arguments(device, op, binding, failure);
}

static bool prepare_launch(struct opencl_device *device, struct opencl_op *op,
                           const struct op_binding *binding, double *metrics,
                           struct failure *failure) {
    const struct opencl_module *module = (const struct opencl_module *)binding->module;
    cl_int result;
    op->handle = device->context.api.clCreateKernel(module->handle, binding->entry, &result);
    return opencl_check(result, "finding the kernel", failure) &&
           bind_launch(device, op, binding, failure) &&
           (!metrics || read_metrics(device, op, metrics, failure));
}

static bool prepare_kind(struct opencl_device *device, struct opencl_op *op,
                         const struct op_binding *binding, double *metrics,
                         struct failure *failure) {
    switch (op->kind) {
    case OPERATION_COPY: return opencl_prepare_copy(op, binding, failure);
    case OPERATION_CALL: return opencl_prepare_call(device, op, binding, failure);
    default: return prepare_launch(device, op, binding, metrics, failure);
    }
}

struct prepared_op *opencl_prepare(struct device *base, const struct op_binding *binding,
                                   double *metrics, struct failure *failure) {
    struct opencl_device *device = (struct opencl_device *)base;
    const struct operation *operation = binding->operation;
    struct opencl_op *op = memory_new(1, sizeof *op);
    *op = (struct opencl_op){operation->kind, opencl_queue(device, operation->stream, failure),
                             .region = operation->region};
    if (op->queue && prepare_kind(device, op, binding, metrics, failure))
        return (struct prepared_op *)op;
    opencl_discard(base, (struct prepared_op *)op);
    return NULL;
}

bool opencl_rebind(struct device *base, struct prepared_op *prepared,
                   const struct op_binding *binding, struct failure *failure) {
    struct opencl_device *device = (struct opencl_device *)base;
    struct opencl_op *op = (struct opencl_op *)prepared;
    op->queue = opencl_queue(device, binding->operation->stream, failure);
    return op->queue && bind_launch(device, op, binding, failure);
}

void opencl_discard(struct device *base, struct prepared_op *prepared) {
    struct opencl_device *device = (struct opencl_device *)base;
    struct opencl_op *op = (struct opencl_op *)prepared;
    EACH(view, op->views)
        device->context.api.clReleaseMemObject(*view);
    EACH(sampler, op->samplers)
        device->context.api.clReleaseSampler(*sampler);
    free(op->samplers.items);
    if (op->handle)
        device->context.api.clReleaseKernel(op->handle);
    packed_arguments_release(&op->packed);
    free(op->refs.items);
    free(op->views.items);
    free(op);
}
