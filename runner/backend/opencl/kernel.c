/* A kernel with its arguments and geometry. */
#include <math.h>
#include <stdlib.h>

#include "backend/opencl/opencl.h"
#include "base/units.h"

static cl_mem make_image(struct device *device, const struct buffer *buffer, cl_mem elements,
                         struct failure *failure) {
    size_t size = dtypes[buffer->type].size;
    cl_image_format format = {CL_R, size == 1   ? CL_UNSIGNED_INT8
                                    : size == 2 ? CL_UNSIGNED_INT16
                                                : CL_UNSIGNED_INT32};
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER,
                                 .image_width = buffer->count * (size == 8 ? 2 : 1),
                                 .buffer = elements};
    cl_int result;
    cl_mem image = device->context.api.clCreateImage(device->context.handle, CL_MEM_READ_ONLY,
                                                     &format, &description, NULL, &result);
    return opencl_check(result, "making a texture", failure) ? image : NULL;
}

static bool set_value(struct device *device, struct prepared_op *kernel, cl_uint *position,
                      size_t size, const void *value, const struct argument *argument,
                      struct failure *failure) {
    return OPENCL_TRY("passing it", clSetKernelArg(kernel->handle, (*position)++, size, value)) ||
           failure_set(failure, STATUS_COMPILE_ERROR, "the argument %s does not fit the kernel: %s",
                       argument->text, failure->reason);
}

static bool bind_buffer(struct device *device, struct prepared_op *kernel,
                        const struct binding *binding, size_t index, cl_uint *position,
                        struct failure *failure) {
    const struct argument *argument = &binding->operation->arguments.items[index];
    struct opencl_memory *memory = (struct opencl_memory *)binding->memories[argument->buffer];
    if (binding->includes_guards)
        return set_value(device, kernel, position, sizeof(cl_mem),
                         memory->whole ? &memory->whole : &memory->elements, argument, failure);
    const struct buffer *buffer = &binding->buffers[argument->buffer];
    enum parameter_kind kind = binding->binary->parameters.items[index].kind;
    if (kind == PARAMETER_CONSTANT && buffer_bytes(buffer) > device->info->constant_bytes)
        return failure_set(failure, STATUS_INVALID,
                           "'%s' is over the device's %s of constant memory", buffer->name,
                           units_bytes((double)device->info->constant_bytes).text);
    cl_mem handle =
        kind == PARAMETER_TEXTURE ? make_image(device, buffer, memory->elements, failure)
        : argument->bytes         ? opencl_view(device, &memory->memory, argument->bytes, failure)
                                  : memory->elements;
    if (handle && handle != memory->elements)
        LIST_ADD(NULL, kernel->views, handle);
    return handle &&
           set_value(device, kernel, position, sizeof(cl_mem), &handle, argument, failure) &&
           (kind != PARAMETER_SHARED ||
            set_value(device, kernel, position, buffer_bytes(buffer), NULL, argument, failure));
}

static bool bind_arguments(struct device *device, struct prepared_op *kernel,
                           const struct binding *binding, struct failure *failure) {
    cl_uint position = 0;
    for (size_t i = 0; i < binding->operation->arguments.count; i++) {
        const struct argument *argument = &binding->operation->arguments.items[i];
        bool is_local = argument->kind == ARGUMENT_LOCAL;
        size_t size = is_local ? argument->bytes : dtypes[argument->type].size;
        if (!(argument->kind == ARGUMENT_BUFFER
                  ? bind_buffer(device, kernel, binding, i, &position, failure)
                  : set_value(device, kernel, &position, size, is_local ? NULL : &argument->scalar,
                              argument, failure)))
            return false;
    }
    return true;
}

/* NaN if the driver does not tell. */
static double kernel_number(struct device *device, const struct prepared_op *kernel,
                            cl_kernel_work_group_info which) {
    cl_ulong number = 0;
    cl_int result = device->context.api.clGetKernelWorkGroupInfo(
        kernel->handle, device->context.device, which, sizeof number, &number, NULL);
    return result == CL_SUCCESS ? (double)number : NAN;
}

/* PoCL aborts on too much local memory, so it is checked here. The kernel's largest block is left
 * to the launch: NVIDIA says 256 for kernels that run with 1,024. */
static bool read_facts(struct device *device, const struct prepared_op *kernel, double *metrics,
                       struct failure *failure) {
    double most = (double)device->info->limits[LIMIT_SHARED_BYTES];
    metrics[METRIC_SHARED_BYTES] = kernel_number(device, kernel, CL_KERNEL_LOCAL_MEM_SIZE);
    metrics[METRIC_KERNEL_MAX_BLOCK] = kernel_number(device, kernel, CL_KERNEL_WORK_GROUP_SIZE);
    metrics[METRIC_BLOCK_MULTIPLE] =
        kernel_number(device, kernel, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    if (device->info->is_gpu)
        metrics[METRIC_LOCAL_BYTES] = kernel_number(device, kernel, CL_KERNEL_PRIVATE_MEM_SIZE);
    return device->info->is_gpu || !(metrics[METRIC_SHARED_BYTES] > most) ||
           failure_set(failure, STATUS_INVALID,
                       "%s of shared memory is over the device's limit of %s",
                       units_bytes(metrics[METRIC_SHARED_BYTES]).text, units_bytes(most).text);
}

static bool prepare_launch(struct device *device, struct prepared_op *kernel,
                           const struct binding *binding, double *metrics,
                           struct failure *failure) {
    const struct launch *launch = &binding->operation->launch;
    for (cl_uint i = 0; i < 3; i++) {
        kernel->local[i] = launch->block[i];
        kernel->global[i] =
            launch->block[i] ? launch->block[i] * launch->grid[i] : launch->items[i];
        kernel->dimensions = !i || kernel->global[i] > 1 ? i + 1 : kernel->dimensions;
    }
    cl_int result;
    kernel->handle =
        device->context.api.clCreateKernel(binding->module->handle, binding->entry, &result);
    return opencl_check(result, "finding the kernel", failure) &&
           bind_arguments(device, kernel, binding, failure) &&
           (!metrics || read_facts(device, kernel, metrics, failure));
}

static bool prepare_kind(struct device *device, struct prepared_op *kernel,
                         const struct binding *binding, double *metrics, struct failure *failure) {
    switch (kernel->kind) {
    case OPERATION_COPY: return opencl_prepare_copy(kernel, binding, failure);
    case OPERATION_CALL: return opencl_prepare_call(device, kernel, binding, failure);
    default: return prepare_launch(device, kernel, binding, metrics, failure);
    }
}

struct prepared_op *opencl_prepare(struct device *device, const struct binding *binding,
                                   double *metrics, struct failure *failure) {
    const struct operation *operation = binding->operation;
    struct prepared_op *kernel = memory_new(1, sizeof *kernel);
    *kernel =
        (struct prepared_op){operation->kind, opencl_queue(device, operation->stream, failure),
                             .region = operation->region};
    if (kernel->queue && prepare_kind(device, kernel, binding, metrics, failure))
        return kernel;
    opencl_discard(device, kernel);
    return NULL;
}

void opencl_discard(struct device *device, struct prepared_op *kernel) {
    EACH(view, kernel->views)
        device->context.api.clReleaseMemObject(*view);
    if (kernel->handle)
        device->context.api.clReleaseKernel(kernel->handle);
    packed_arguments_release(&kernel->packed);
    free(kernel->places.items);
    free(kernel->views.items);
    free(kernel);
}
