/* Loading a shader, and creating its pipelines: one for each size of its work group. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backend/vulkan/spirv/interface.h"
#include "backend/vulkan/spirv/lengths.h"
#include "backend/vulkan/spirv/workgroup.h"
#include "backend/vulkan/vulkan.h"
#include "base/clock.h"
#include "host/thread_pool.h"

static const char *const LOADING = "loading the shader";

/* A driver may do anything with a shader that needs more than it has. */
static bool check_needs(const struct vulkan_device *device, const struct spirv *spirv,
                        struct failure *failure) {
    bool has_1_3 = device->physical.properties.apiVersion >= VK_API_VERSION_1_3;
    uint32_t version = spirv->words[SPIRV_VERSION_WORD];
    if (version > (has_1_3 ? 0x10600 : 0x10500))
        return failure_set(failure, STATUS_SKIPPED, "the device does not take SPIR-V %u.%u",
                           version >> 16, version >> 8 & 0xff);
    EACH(each, spirv->globals)
        if (spirv_opcode(*each) == SpvOpCapability &&
            !LIST_ANY(known, device->capabilities, *known == spirv_operand(*each, 1)))
            return failure_set(failure, STATUS_SKIPPED,
                               "the shader needs SPIR-V's capability %u, which the device lacks or "
                               "ksweep does not turn on",
                               spirv_operand(*each, 1));
    return true;
}

static bool is_within(size_t count, size_t limit, size_t own_limit, const char *what,
                      struct failure *failure) {
    limit = limit < own_limit ? limit : own_limit;
    return count <= limit ||
           failure_set(failure, STATUS_INVALID, "the shader has %zu %s, and the limit is %zu",
                       count, what, limit);
}

static bool measure_layout(const struct vulkan_device *device, const struct binary *binary,
                           struct vulkan_module *module, struct failure *failure) {
    const VkPhysicalDeviceLimits *limits = &device->physical.properties.limits;
    size_t sets = 0, pushed = 0, uniform = 0, storage = 0;
    EACH(parameter, binary->parameters) {
        if (!parameter_takes_buffer(parameter)) {
            size_t end = round_up(parameter->slot + parameter->size, sizeof(uint32_t));
            pushed = end > pushed ? end : pushed;
            continue;
        }
        sets = (size_t)parameter->set + 1; /* they are in order */
        ++*(parameter->kind == PARAMETER_CONSTANT ? &uniform : &storage);
    }
    module->set_count = (uint32_t)sets;
    module->pushed_bytes = (uint32_t)pushed;
    return is_within(sets, limits->maxBoundDescriptorSets, MAX_SETS, "descriptor sets", failure) &&
           is_within(pushed, limits->maxPushConstantsSize, MAX_PUSHED_BYTES,
                     "bytes of push constants", failure) &&
           is_within(storage, limits->maxPerStageDescriptorStorageBuffers, POOL_DESCRIPTORS,
                     "storage buffers", failure) &&
           is_within(uniform, limits->maxPerStageDescriptorUniformBuffers, POOL_DESCRIPTORS,
                     "uniform buffers", failure);
}

static bool create_layout(struct vulkan_device *device, const struct binary *binary,
                          struct vulkan_module *module, struct failure *failure) {
    for (uint32_t set = 0; set < module->set_count; set++) {
        LIST(VkDescriptorSetLayoutBinding) bindings = {0};
        EACH(parameter, binary->parameters)
            if (parameter_takes_buffer(parameter) && parameter->set == set)
                LIST_ADD(&device->base.arena, bindings,
                         (VkDescriptorSetLayoutBinding){parameter->slot, descriptor_type(parameter),
                                                        1, VK_SHADER_STAGE_COMPUTE_BIT, NULL});
        VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .bindingCount = (uint32_t)bindings.count,
                                                .pBindings = bindings.items};
        if (!VULKAN_TRY(LOADING, vkCreateDescriptorSetLayout(device->handle, &info, NULL,
                                                             &module->set_layouts[set])))
            return false;
    }
    VkPushConstantRange pushed = {VK_SHADER_STAGE_COMPUTE_BIT, 0, module->pushed_bytes};
    VkPipelineLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = module->set_count,
        .pSetLayouts = module->set_layouts, .pushConstantRangeCount = pushed.size > 0,
        .pPushConstantRanges = &pushed};
    return VULKAN_TRY(LOADING,
                      vkCreatePipelineLayout(device->handle, &info, NULL, &module->layout));
}

static bool create_shader(struct vulkan_device *device, const struct binary *binary,
                          struct vulkan_module *module, struct failure *failure) {
    struct text code = {0};
    EACH(parameter, binary->parameters)
        if (parameter_takes_buffer(parameter))
            LIST_ADD(&device->base.arena, module->guard_bytes,
                     lengths_guard_bytes(&module->spirv, parameter->set, parameter->slot,
                                         BACK_GUARD_BYTES));
    bool ok = lengths_hide_guards(&module->spirv, BACK_GUARD_BYTES, &code, failure);
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = code.length,
                                     .pCode = (const uint32_t *)(const void *)code.bytes};
    ok = ok &&
         VULKAN_TRY(LOADING, vkCreateShaderModule(device->handle, &info, NULL, &module->handle));
    text_release(&code);
    return ok;
}

struct module *vulkan_load(struct device *base, const struct binary *binary, const char *path,
                           struct failure *failure) {
    struct vulkan_device *device = (struct vulkan_device *)base;
    struct vulkan_module *module = arena_new(&base->arena, 1, sizeof *module);
    if (!binary->has_bindings)
        return host_library_init(&module->library, path, failure) ? (struct module *)module : NULL;
    module->constants = interface_constants(&base->arena, binary);
    bool ok = spirv_init(&module->spirv, &base->arena, &binary->code, failure) &&
              check_needs(device, &module->spirv, failure) &&
              measure_layout(device, binary, module, failure) &&
              create_layout(device, binary, module, failure) &&
              create_shader(device, binary, module, failure);
    return ok ? (struct module *)module : NULL;
}

/* NaN if the driver does not tell. The names are NVIDIA's and AMD's. */
static double registers_of(const struct vulkan_device *device, VkPipeline pipeline) {
    VkPipelineExecutableInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                        .pipeline = pipeline};
    VkPipelineExecutableStatisticKHR statistics[32];
    uint32_t count = COUNT_OF(statistics);
    for (uint32_t i = 0; i < count; i++)
        statistics[i] = (VkPipelineExecutableStatisticKHR){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
    if (!device->has_statistics || device->api.vkGetPipelineExecutableStatisticsKHR(
                                       device->handle, &info, &count, statistics) < 0)
        return NAN;
    for (uint32_t i = 0; i < count; i++)
        if (string_equal(statistics[i].name, "Register Count") ||
            string_equal(statistics[i].name, "VGPRs"))
            return (double)statistics[i].value.u64;
    return NAN;
}

/* Several threads may do this at once. */
static bool create_pipeline(const struct vulkan_device *device, const struct op_binding *binding,
                            struct vulkan_pipeline *pipeline, struct failure *failure) {
    const struct vulkan_module *module = (const struct vulkan_module *)binding->module;
    spirv_constant_list constants = pipeline->constants;
    VkSpecializationMapEntry *map = memory_new(constants.count, sizeof *map);
    for (size_t i = 0; i < constants.count; i++)
        map[i] = (VkSpecializationMapEntry){
            constants.items[i].id,
            (uint32_t)(i * sizeof *constants.items + offsetof(struct spirv_constant, bits)),
            constants.items[i].size};
    VkSpecializationInfo values = {(uint32_t)constants.count, map,
                                   constants.count * sizeof *constants.items, constants.items};
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = device->has_statistics ? VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR : 0,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module->handle,
                  .pName = binding->binary->entry, .pSpecializationInfo = &values},
        .layout = module->layout};
    int64_t start = clock_ns();
    VkResult result = device->api.vkCreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &info,
                                                           NULL, &pipeline->handle);
    pipeline->creation_ms = clock_ms_since(start);
    free(map);
    if (result != VK_SUCCESS && result != VK_ERROR_DEVICE_LOST)
        return failure_set(failure, STATUS_COMPILE_ERROR,
                           "the driver cannot create the pipeline (Vulkan's error %d)", result);
    if (!vulkan_check(result, "creating the pipeline", failure))
        return false;
    pipeline->registers = registers_of(device, pipeline->handle);
    return true;
}

/* ksweep's own kernels are one shader. Constants choose the kernel, and size its work group and its
 * shared memory. */
static void choose_builtin(const struct op_binding *binding, size_t block, struct arena *arena,
                           spirv_constant_list *constants) {
    static const char *const kernels[] = {"ks_nothing",       "ks_read",      "ks_poison_private",
                                          "ks_poison_shared", "ks_unchanged", "ks_written",
                                          "ks_compare"};
    enum { BLOCK, KERNEL, SHARED_WORDS };
    uint64_t kernel = (uint64_t)strings_find(STRINGS(kernels), binding->entry);
    LIST_ADD(arena, *constants, (struct spirv_constant){BLOCK, sizeof(uint32_t), block});
    LIST_ADD(arena, *constants, (struct spirv_constant){KERNEL, sizeof(uint32_t), kernel});
    EACH(argument, binding->operation->arguments)
        if (argument->kind == ARGUMENT_LOCAL)
            LIST_ADD(arena, *constants,
                     (struct spirv_constant){SHARED_WORDS, sizeof(uint32_t),
                                             argument->local_bytes / sizeof(uint32_t)});
}

static struct vulkan_pipeline *find_or_add(struct vulkan_device *device,
                                           const struct op_binding *binding,
                                           spirv_constant_list constants, const size_t *block,
                                           struct failure *failure) {
    struct vulkan_module *module = (struct vulkan_module *)binding->module;
    struct arena *arena = &device->base.arena;
    EACH(each, module->pipelines)
        if ((*each)->constants.count == constants.count &&
            (!constants.count || !memcmp((*each)->constants.items, constants.items,
                                         constants.count * sizeof *constants.items)))
            return *each;
    struct vulkan_pipeline *pipeline = arena_new(arena, 1, sizeof *pipeline);
    LIST_ADD_ALL(arena, pipeline->constants, constants);
    pipeline->is_built = device->base.info->traits.has_own_cores;
    struct launch launch = {.block = {block[0], block[1], block[2]}};
    if (!workgroup_shared_bytes(&module->spirv, spirv_entry(&module->spirv, binding->binary->entry),
                                constants, &pipeline->shared_bytes, failure) ||
        !device_admits_launch(device->base.info, &launch, pipeline->shared_bytes, failure))
        return NULL;
    LIST_ADD(arena, module->pipelines, pipeline);
    return pipeline;
}

/* The pipeline has no handle if it is still to be created. */
static struct vulkan_pipeline *pipeline_for(struct vulkan_device *device,
                                            const struct op_binding *binding, size_t *block,
                                            struct failure *failure) {
    const struct vulkan_module *module = (const struct vulkan_module *)binding->module;
    struct arena arena = {0};
    spirv_constant_list constants = {0};
    LIST_ADD_ALL(&arena, constants, module->constants);
    bool ok = true;
    if (binding->includes_guards)
        choose_builtin(binding, block[0], &arena, &constants);
    else
        ok = workgroup_set_size(&module->spirv, spirv_entry(&module->spirv, binding->binary->entry),
                                &arena, block, &constants, failure);
    struct vulkan_pipeline *pipeline =
        ok ? find_or_add(device, binding, constants, block, failure) : NULL;
    arena_release(&arena);
    return pipeline;
}

struct vulkan_pipeline *vulkan_pipeline(struct vulkan_device *device,
                                        const struct op_binding *binding, size_t *block,
                                        struct failure *failure) {
    struct vulkan_pipeline *pipeline = pipeline_for(device, binding, block, failure);
    return pipeline && (pipeline->handle || create_pipeline(device, binding, pipeline, failure))
               ? pipeline
               : NULL;
}

struct creation {
    const struct vulkan_device *device;
    const struct op_binding *binding;
    struct vulkan_pipeline *pipeline;
};

struct creations {
    LIST(struct creation) list;
    _Atomic size_t taken;
};

/* A thread takes the next one in place of its own, since some take many times as long as others. */
static void create_part(void *argument, size_t part, size_t start, size_t end) {
    (void)part;
    struct creations *due = argument;
    for (size_t i = start; i < end; i++) {
        struct creation next = due->list.items[due->taken++];
        create_pipeline(next.device, next.binding, next.pipeline, &(struct failure){0});
    }
}

void vulkan_build_ahead(struct device *base, const struct op_binding *bindings, size_t count) {
    enum { BYTES_OF_AS_MUCH_WORK = 64 << 20 };
    struct vulkan_device *device = (struct vulkan_device *)base;
    struct creations due = {0};
    for (size_t i = 0; i < count; i++) {
        struct launch launch = bindings[i].operation->launch;
        struct vulkan_pipeline *pipeline =
            pipeline_for(device, &bindings[i], launch.block, &(struct failure){0});
        if (pipeline && !pipeline->handle && !LIST_ANY(each, due.list, each->pipeline == pipeline))
            LIST_ADD(NULL, due.list, (struct creation){device, &bindings[i], pipeline});
    }
    struct thread_pool *pool = thread_pool_new();
    thread_pool_for(pool, due.list.count, BYTES_OF_AS_MUCH_WORK, create_part, &due);
    thread_pool_free(pool);
    free(due.list.items);
}
