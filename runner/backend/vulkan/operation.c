/* Preparing and starting dispatches, copies and calls. */
#include <stdlib.h>

#include "backend/vulkan/vulkan.h"
#include "base/clock.h"

static bool dispatch(struct vulkan_device *device, const struct vulkan_op *op, const uint32_t *grid,
                     bool is_timed, struct failure *failure) {
    const struct vulkan_api *api = &device->api;
    const struct vulkan_module *module = op->module;
    if ((is_timed && !vulkan_start_clock(device, failure)) ||
        !vulkan_record(device, op->stream, failure))
        return false;
    api->vkCmdBindPipeline(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, op->pipeline->handle);
    if (op->sets.count)
        api->vkCmdBindDescriptorSets(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                     module->layout, 0, op->sets.count, op->sets.handles, 0, NULL);
    if (module->pushed_bytes)
        api->vkCmdPushConstants(device->commands, module->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                module->pushed_bytes, op->pushed);
    api->vkCmdDispatch(device->commands, grid[0], grid[1], grid[2]);
    return !is_timed || vulkan_stop_clock(device, failure);
}

/* lavapipe compiles at the first dispatch, even if that has no work groups. */
static bool finish_pipeline(struct vulkan_device *device, const struct vulkan_op *op,
                            struct failure *failure) {
    if (op->pipeline->is_built)
        return true;
    if (!vulkan_submit(device, failure))
        return false;
    int64_t start = clock_ns();
    op->pipeline->is_built =
        dispatch(device, op, (uint32_t[3]){0}, false, failure) && vulkan_submit(device, failure);
    op->pipeline->creation_ms += clock_ms_since(start);
    return op->pipeline->is_built;
}

static bool prepare_dispatch(struct vulkan_device *device, struct vulkan_op *op,
                             const struct op_binding *binding, struct failure *failure) {
    struct launch launch = binding->operation->launch;
    if (op->pipeline)
        op->pipeline->users--;
    if (!(op->pipeline = vulkan_pipeline(device, binding, launch.block, failure)))
        return false;
    op->pipeline->users++;
    for (int i = 0; i < 3; i++) {
        if (!launch.grid[i])
            launch.grid[i] = round_up(launch.items[i], launch.block[i]) / launch.block[i];
        op->grid[i] = (uint32_t)launch.grid[i];
    }
    return device_admits_launch(device->base.info, &launch, 0, failure) &&
           vulkan_bind(device, op, binding, failure) && finish_pipeline(device, op, failure);
}

static struct copy_end end_of(const struct op_binding *binding, const struct argument *argument) {
    struct vulkan_memory *own = (struct vulkan_memory *)binding->memories[argument->buffer];
    return (struct copy_end){own->handle ? own : NULL, own->handle ? NULL : own->memory.host,
                             own->memory.front + argument->offset};
}

static bool prepare_call(struct vulkan_op *op, const struct op_binding *binding,
                         struct failure *failure) {
    packed_arguments_init(&op->packed, binding->operation, binding->binary);
    EACH(handle, op->packed.handles) {
        const struct argument *argument = handle->argument;
        if (argument->kind == ARGUMENT_POINTERS)
            continue;
        if (argument->kind != ARGUMENT_BUFFER ||
            !placement_is_on_host(binding->buffers[argument->buffer].placement))
            return failure_set(failure, STATUS_SKIPPED,
                               "on Vulkan a call gets only the host's memory, and not '%s'; give "
                               "the call 'memory: host'",
                               argument->text);
        *handle->value = (uintptr_t)host_address(binding, argument);
    }
    return true;
}

struct prepared_op *vulkan_prepare(struct device *base, const struct op_binding *binding,
                                   double *metrics, struct failure *failure) {
    const struct operation *operation = binding->operation;
    struct vulkan_op *op = memory_new(1, sizeof *op);
    *op = (struct vulkan_op){operation->kind, operation->stream,
                             (struct vulkan_module *)binding->module, .region = operation->region};
    if (op->kind == OPERATION_COPY) {
        op->from = end_of(binding, &operation->arguments.items[0]);
        op->to = end_of(binding, &operation->arguments.items[1]);
    } else if (!(op->kind == OPERATION_CALL
                     ? prepare_call(op, binding, failure)
                     : prepare_dispatch((struct vulkan_device *)base, op, binding, failure))) {
        vulkan_discard(base, (struct prepared_op *)op);
        return NULL;
    }
    if (op->pipeline && metrics) {
        metrics[METRIC_SHARED_BYTES] = op->pipeline->shared_bytes;
        metrics[METRIC_REGISTERS] = op->pipeline->registers;
        metrics[METRIC_PIPELINE_MS] = op->pipeline->users == 1 ? op->pipeline->creation_ms : 0;
    }
    return (struct prepared_op *)op;
}

bool vulkan_rebind(struct device *base, struct prepared_op *prepared,
                   const struct op_binding *binding, struct failure *failure) {
    struct vulkan_op *op = (struct vulkan_op *)prepared;
    op->stream = binding->operation->stream;
    return prepare_dispatch((struct vulkan_device *)base, op, binding, failure);
}

void vulkan_discard(struct device *base, struct prepared_op *prepared) {
    struct vulkan_op *op = (struct vulkan_op *)prepared;
    if (op->pipeline)
        op->pipeline->users--;
    vulkan_unbind((struct vulkan_device *)base, op);
    packed_arguments_release(&op->packed);
    free(op);
}

bool vulkan_enqueue(struct device *base, struct prepared_op *prepared, unsigned timed_calls,
                    struct failure *failure) {
    struct vulkan_device *device = (struct vulkan_device *)base;
    const struct vulkan_op *op = (const struct vulkan_op *)prepared;
    if (op->kind == OPERATION_KERNEL)
        return dispatch(device, op, op->grid, timed_calls > 0, failure);
    if (op->kind == OPERATION_COPY)
        return vulkan_copy_region(device, op->stream, op->to, op->from, op->region, failure);
    if (!vulkan_submit(device, failure))
        return false;
    op->module->library.entry(op->packed.values.items);
    return true;
}
