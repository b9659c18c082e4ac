/* The Vulkan backend. Each DRIVER_FUNCTION here is the vtable's member of that name.
 *
 * A device has one queue and one command buffer. Work is recorded as it is enqueued, and submitted
 * when something waits for it. Barriers keep the order of each stream. */
#pragma once

#include "backend/api/host_call.h"
#include "backend/api/stamps.h"
#include "backend/vulkan/api.h"
#include "backend/vulkan/spirv/module.h"

enum { MAX_SETS = 8, MAX_PUSHED_BYTES = 256, BACK_GUARD_BYTES = 4096, POOL_DESCRIPTORS = 1024 };

struct vulkan_memory {
    struct memory memory;
    VkBuffer handle; /* with the guards; none for pageable memory beside a GPU */
    VkDeviceMemory allocation;
};

struct descriptor_sets {
    VkDescriptorPool pool;
    uint32_t count;
    VkDescriptorSet handles[MAX_SETS];
};

struct vulkan_device {
    struct device base;
    struct vulkan_api api;
    struct physical_device physical;
    VkDevice handle;
    index_list capabilities; /* of SPIR-V, that are turned on */
    bool has_statistics;     /* of pipelines */

    VkQueue queue;
    VkCommandBuffer commands;
    bool is_recording;
    uint64_t busy_streams; /* a bit for each that must wait for work since the last barrier */
    struct vulkan_memory *staging; /* for transfers; it also fills a binding that is not used */
    LIST(VkDescriptorPool) pools;
    LIST(struct descriptor_sets) retired_sets; /* which recorded commands may still use */

    VkFence fence;
    VkQueryPool queries;
    enum stamps_verdict stamps;
    enum timer timer;
    bool is_timing; /* the next wait gives a time */
    int64_t started_ns;
};

struct vulkan_pipeline {
    VkPipeline handle;
    spirv_constant_list constants;
    double creation_ms, shared_bytes, registers;
    unsigned users; /* prepared operations */
    bool is_built;  /* a driver for a CPU compiles at the first dispatch */
};

struct vulkan_module {
    struct host_library library; /* for a call, in place of all else */
    struct spirv spirv;
    spirv_constant_list constants; /* that the defines give */
    index_list guard_bytes;        /* that each binding's range takes in */
    VkShaderModule handle;
    VkDescriptorSetLayout set_layouts[MAX_SETS];
    uint32_t set_count, pushed_bytes;
    VkPipelineLayout layout;
    LIST(struct vulkan_pipeline *) pipelines;
};

/* One end of a copy. */
struct copy_end {
    struct vulkan_memory *memory; /* NULL for the host's own memory */
    unsigned char *host;          /* only then */
    size_t offset;                /* from the front guard */
};

struct vulkan_op {
    enum operation_kind kind;
    unsigned stream;

    struct vulkan_module *module;
    struct vulkan_pipeline *pipeline;
    struct descriptor_sets sets;
    unsigned char pushed[MAX_PUSHED_BYTES];
    uint32_t grid[3];

    struct copy_end from, to;
    struct region region;
    struct packed_arguments packed; /* of a call */
};

DRIVER_FUNCTION(probe) vulkan_probe;
DRIVER_FUNCTION(load) vulkan_load;
DRIVER_FUNCTION(alloc) vulkan_alloc;
DRIVER_FUNCTION(free) vulkan_free;
DRIVER_FUNCTION(write) vulkan_write;
DRIVER_FUNCTION(read) vulkan_read;
DRIVER_FUNCTION(copy) vulkan_copy;
DRIVER_FUNCTION(fill) vulkan_fill;
DRIVER_FUNCTION(prepare) vulkan_prepare;
DRIVER_FUNCTION(rebind) vulkan_rebind;
DRIVER_FUNCTION(discard) vulkan_discard;
DRIVER_FUNCTION(enqueue) vulkan_enqueue;
DRIVER_FUNCTION(start_timing) vulkan_start_timing;
DRIVER_FUNCTION(wait) vulkan_wait;
DRIVER_FUNCTION(order) vulkan_order;
DRIVER_FUNCTION(begin_span) vulkan_begin_span;
DRIVER_FUNCTION(end_span) vulkan_end_span;
DRIVER_FUNCTION(collect) vulkan_collect;

/* commands.c */
bool vulkan_commands_init(struct vulkan_device *device, struct failure *failure);
/* Makes the command buffer ready for one command on a stream. */
bool vulkan_record(struct vulkan_device *device, unsigned stream, struct failure *failure);
/* Runs all that is recorded, and waits. Unlike vulkan_wait, this ends no time. */
bool vulkan_submit(struct vulkan_device *device, struct failure *failure);
/* These two enclose the work that gives one time. The next vulkan_wait reads it. */
bool vulkan_start_clock(struct vulkan_device *device, struct failure *failure);
bool vulkan_stop_clock(struct vulkan_device *device, struct failure *failure);

/* memory.c */
bool vulkan_staging_init(struct vulkan_device *device, struct failure *failure);
/* Waits only if the host must do some of the copying. */
bool vulkan_copy_region(struct vulkan_device *device, unsigned stream, struct copy_end to,
                        struct copy_end from, struct region region, struct failure *failure);

DRIVER_FUNCTION(build_ahead) vulkan_build_ahead;
/* pipeline.c: finds or creates the pipeline for a launch. Sets a `block` of zeros to its size. */
struct vulkan_pipeline *vulkan_pipeline(struct vulkan_device *device,
                                        const struct op_binding *binding, size_t *block,
                                        struct failure *failure);

/* bindings.c: gives the operation its descriptor sets and push constants. */
bool vulkan_bind(struct vulkan_device *device, struct vulkan_op *op,
                 const struct op_binding *binding, struct failure *failure);
void vulkan_unbind(struct vulkan_device *device, struct vulkan_op *op);

static inline VkDescriptorType descriptor_type(const struct parameter *parameter) {
    return parameter->kind == PARAMETER_CONSTANT ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                                 : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

/* Calls a function that returns its result, where `device` and `failure` are in scope. */
#define VULKAN_TRY(action, call) vulkan_check(device->api.call, action, failure)
