/* Prepares a launch, a copy, a call or a graph. */
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/cuda.h"

size_t cuda_kernel_attribute(struct cuda_device *device, const struct cuda_op *op,
                             CUfunction_attribute which) {
    int value = 0;
    device->api.cuFuncGetAttribute(&value, which, op->function);
    return (size_t)value;
}

/* A function keeps its carveout, and other steps and cases share the function. So once any launch
 * has a carveout, every launch sets its own. */
bool cuda_set_carveout(struct cuda_device *device, const struct cuda_op *op,
                       struct failure *failure) {
    device->has_carveouts |= op->carveout != CU_SHAREDMEM_CARVEOUT_DEFAULT;
    return !device->has_carveouts ||
           CUDA_TRY("setting the carveout",
                    cuFuncSetAttribute(op->function,
                                       CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                                       op->carveout));
}

static bool set_options(struct cuda_device *device, struct cuda_op *op, const struct launch *launch,
                        struct failure *failure) {
    enum { PORTABLE_CLUSTER = 8 };
    op->is_cooperative = launch->is_cooperative;
    op->carveout = launch->has_carveout ? (int)launch->carveout : CU_SHAREDMEM_CARVEOUT_DEFAULT;
    return cuda_set_carveout(device, op, failure) &&
           (launch->cluster[0] * launch->cluster[1] * launch->cluster[2] <= PORTABLE_CLUSTER ||
            CUDA_TRY("allowing a large cluster",
                     cuFuncSetAttribute(op->function,
                                        CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1)));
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
        size_t cluster = launch->cluster[i] ? launch->cluster[i] : 1;
        size_t grid = launch->block[0] ? launch->grid[i]
                                       : round_up(launch->items[i], block * cluster) / block;
        op->cluster[i] =
            launch->cluster[i] < UINT32_MAX ? (unsigned)launch->cluster[i] : UINT32_MAX;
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

static uint64_t python_address(const struct op_binding *binding, const struct argument *argument) {
    return cuda_address(binding, argument);
}

static bool bind_python(struct cuda_op *op, const struct op_binding *binding,
                        struct failure *failure) {
    const struct python_device device = {op->stream, python_address};
    op->python = python_call_new(binding, false, &device, failure);
    op->call = op->python ? op->python->entry : NULL;
    return op->python != NULL;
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
            op->may_block |= binding->buffers[end->buffer].placement == PLACEMENT_HOST;
        op->may_block |= op->copy.srcHost && op->copy.dstHost;
        return true;
    }
    op->may_block = op->kind == OPERATION_CALL;
    if (binary_is_python(binding->binary))
        return bind_python(op, binding, failure);
    packed_arguments_release(&op->arguments);
    packed_arguments_init(&op->arguments, operation, binding->binary);
    if (metrics && op->kind == OPERATION_KERNEL)
        metrics[METRIC_SPILLED_BYTES] = binding->binary->spilled_bytes;
    return (op->kind == OPERATION_CALL ||
            (set_options(device, op, &operation->launch, failure) &&
             choose_geometry(device, op, &operation->launch, failure) &&
             (!metrics || cuda_read_limits(device, op, metrics, failure)))) &&
           cuda_bind_handles(device, op, binding, failure);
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

bool cuda_begin_graph(struct device *base, struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    device->is_in_span =
        cuda_wait(base, failure) &&
        CUDA_TRY("capturing the graph",
                 cuStreamBeginCapture(device->streams[0], CU_STREAM_CAPTURE_MODE_RELAXED));
    return device->is_in_span;
}

struct prepared_op *cuda_end_graph(struct device *base, struct failure *failure) {
    enum { MAX_GATED = 256 }; /* operations that can surely be queued while their stream waits */
    struct cuda_device *device = (struct cuda_device *)base;
    device->is_in_span = false;
    CUgraph graph;
    if (!CUDA_TRY("capturing the graph", cuStreamEndCapture(device->streams[0], &graph))) {
        failure_explain(failure, "; a call in a graph must use only its stream, and must not wait");
        return NULL;
    }
    struct cuda_op made = {OPERATION_KERNEL, .stream = device->streams[0]};
    size_t nodes = 0;
    bool ok = CUDA_TRY("building the graph", cuGraphGetNodes(graph, NULL, &nodes)) &&
              CUDA_TRY("building the graph", cuGraphInstantiateWithFlags(&made.graph, graph, 0));
    device->api.cuGraphDestroy(graph);
    made.may_block = nodes > MAX_GATED;
    return ok ? memcpy(memory_new(1, sizeof made), &made, sizeof made) : NULL;
}

void cuda_discard(struct device *base, struct prepared_op *prepared) {
    struct cuda_device *device = (struct cuda_device *)base;
    struct cuda_op *op = (struct cuda_op *)prepared;
    cuda_release_handles(device, op);
    if (op->graph)
        device->api.cuGraphExecDestroy(op->graph);
    packed_arguments_release(&op->arguments);
    python_call_free(op->python);
    free(op);
}
