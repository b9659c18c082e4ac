/* A dispatch's arguments: buffers as descriptors, and scalars as push constants. */
#include <string.h>

#include "backend/vulkan/vulkan.h"

static const char *const BINDING = "binding the buffers";

static bool add_pool(struct vulkan_device *device, struct failure *failure) {
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, POOL_DESCRIPTORS},
                                          {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, POOL_DESCRIPTORS}};
    VkDescriptorPoolCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                                       .maxSets = POOL_DESCRIPTORS,
                                       .poolSizeCount = COUNT_OF(sizes), .pPoolSizes = sizes};
    VkDescriptorPool pool;
    if (!VULKAN_TRY(BINDING, vkCreateDescriptorPool(device->handle, &info, NULL, &pool)))
        return false;
    LIST_ADD(&device->base.arena, device->pools, pool);
    return true;
}

static VkResult take_sets(struct vulkan_device *device, size_t pool, struct vulkan_op *op) {
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                        device->pools.items[pool], op->module->set_count,
                                        op->module->set_layouts};
    VkResult result = device->api.vkAllocateDescriptorSets(device->handle, &info, op->sets.handles);
    op->sets.pool = info.descriptorPool;
    op->sets.count = result == VK_SUCCESS ? info.descriptorSetCount : 0;
    return result;
}

static bool allocate_sets(struct vulkan_device *device, struct vulkan_op *op,
                          struct failure *failure) {
    for (size_t pool = device->pools.count; pool--;)
        if (take_sets(device, pool, op) == VK_SUCCESS)
            return true;
    return add_pool(device, failure) &&
           vulkan_check(take_sets(device, device->pools.count - 1, op), BINDING, failure);
}

void vulkan_unbind(struct vulkan_device *device, struct vulkan_op *op) {
    if (op->sets.count)
        LIST_ADD(&device->base.arena, device->retired_sets, op->sets);
    op->sets.count = 0;
}

static void write_descriptor(struct vulkan_device *device, const struct vulkan_op *op,
                             const struct parameter *parameter, VkDescriptorBufferInfo range) {
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = op->sets.handles[parameter->set],
                                  .dstBinding = parameter->slot,
                                  .descriptorCount = 1,
                                  .descriptorType = descriptor_type(parameter),
                                  .pBufferInfo = &range};
    device->api.vkUpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
}

/* A storage buffer's range takes in the back guard, since a driver drops a write beyond it. */
static bool bind_buffer(struct vulkan_device *device, const struct vulkan_op *op,
                        const struct op_binding *binding, const struct argument *argument,
                        const struct parameter *parameter, struct failure *failure) {
    const VkPhysicalDeviceLimits *limits = &device->physical.properties.limits;
    const struct vulkan_memory *own =
        (const struct vulkan_memory *)binding->memories[argument->buffer];
    bool is_uniform = parameter->kind == PARAMETER_CONSTANT;
    size_t size = own->memory.size - argument->offset,
           alignment = is_uniform ? limits->minUniformBufferOffsetAlignment
                                  : limits->minStorageBufferOffsetAlignment;
    if (argument->offset % alignment)
        return failure_set(failure, STATUS_SKIPPED,
                           "the device takes only offsets that are multiples of %zu bytes",
                           alignment);
    if (is_uniform && size > limits->maxUniformBufferRange)
        return failure_set(failure, STATUS_INVALID,
                           "'%s' is over the device's %u bytes of constant memory",
                           binding->buffers[argument->buffer].name, limits->maxUniformBufferRange);
    size += op->module->guard_bytes.items[parameter - binding->binary->parameters.items];
    if (is_uniform && size > limits->maxUniformBufferRange)
        size = limits->maxUniformBufferRange;
    write_descriptor(
        device, op, parameter,
        (VkDescriptorBufferInfo){own->handle, own->memory.front + argument->offset, size});
    return true;
}

/* binary_accepts has matched the arguments with the parameters. */
static bool bind_arguments(struct vulkan_device *device, struct vulkan_op *op,
                           const struct op_binding *binding, struct failure *failure) {
    struct parameter_cursor cursor = {.binary = binding->binary};
    EACH_LEAF(argument, binding->operation->arguments) {
        const struct parameter *parameter = parameter_next(&cursor, argument);
        if (argument->kind == ARGUMENT_SCALAR)
            memcpy(op->pushed + parameter->slot, &argument->scalar, parameter->size);
        else if (argument->kind != ARGUMENT_BUFFER)
            return failure_set(failure, STATUS_SKIPPED, "Vulkan has no null buffer");
        else if (!bind_buffer(device, op, binding, argument, parameter, failure))
            return false;
    }
    return true;
}

/* ksweep's own kernels share one set of bindings, and take each scalar in eight bytes. */
static void bind_builtin(struct vulkan_device *device, struct vulkan_op *op,
                         const struct op_binding *binding) {
    const struct parameter *parameter = binding->binary->parameters.items;
    unsigned char *pushed = op->pushed;
    EACH(argument, binding->operation->arguments) {
        if (argument->kind == ARGUMENT_SCALAR)
            pushed = mempcpy(pushed, &argument->scalar, sizeof argument->scalar);
        if (argument->kind != ARGUMENT_BUFFER)
            continue;
        const struct vulkan_memory *own =
            (struct vulkan_memory *)binding->memories[argument->buffer];
        size_t start = device->base.info->is_gpu ? 0 : own->memory.front;
        write_descriptor(device, op, parameter++,
                         (VkDescriptorBufferInfo){own->handle, start, VK_WHOLE_SIZE});
    }
    while (parameter_takes_buffer(parameter))
        write_descriptor(device, op, parameter++,
                         (VkDescriptorBufferInfo){device->staging->handle, 0, VK_WHOLE_SIZE});
}

bool vulkan_bind(struct vulkan_device *device, struct vulkan_op *op,
                 const struct op_binding *binding, struct failure *failure) {
    vulkan_unbind(device, op);
    if (op->module->set_count && !allocate_sets(device, op, failure))
        return false;
    if (!binding->includes_guards)
        return bind_arguments(device, op, binding, failure);
    bind_builtin(device, op, binding);
    return true;
}
