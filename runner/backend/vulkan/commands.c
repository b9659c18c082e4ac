/* The command buffer: barriers, submitting, and timing by time stamps or by the host's clock. */
#include <math.h>

#include "backend/api/nvidia.h"
#include "backend/vulkan/vulkan.h"
#include "base/clock.h"

enum { START, END, QUERY_COUNT };

bool vulkan_commands_init(struct vulkan_device *device, struct failure *failure) {
    const char *action = "making a command buffer";
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = device->physical.queue_family};
    VkCommandBufferAllocateInfo buffer = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandBufferCount = 1};
    VkQueryPoolCreateInfo queries = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = QUERY_COUNT};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    device->api.vkGetDeviceQueue(device->handle, pool.queueFamilyIndex, 0, &device->queue);
    return VULKAN_TRY(action,
                      vkCreateCommandPool(device->handle, &pool, NULL, &buffer.commandPool)) &&
           VULKAN_TRY(action,
                      vkAllocateCommandBuffers(device->handle, &buffer, &device->commands)) &&
           VULKAN_TRY(action, vkCreateFence(device->handle, &fence, NULL, &device->fence)) &&
           VULKAN_TRY(action, vkCreateQueryPool(device->handle, &queries, NULL, &device->queries));
}

static bool begin(struct vulkan_device *device, struct failure *failure) {
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return device->is_recording =
               device->is_recording ||
               VULKAN_TRY("recording", vkBeginCommandBuffer(device->commands, &info));
}

/* Makes later commands, and perhaps the host, wait for all earlier ones and see their writes. */
static void add_barrier(struct vulkan_device *device, bool also_host) {
    const VkPipelineStageFlags stages =
        VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
                        reads = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT |
                                VK_ACCESS_TRANSFER_READ_BIT;
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, writes,
                               writes | reads | (also_host ? VK_ACCESS_HOST_READ_BIT : 0)};
    device->api.vkCmdPipelineBarrier(device->commands, stages,
                                     VK_PIPELINE_STAGE_ALL_COMMANDS_BIT |
                                         (also_host ? VK_PIPELINE_STAGE_HOST_BIT : 0),
                                     0, 1, &barrier, 0, NULL, 0, NULL);
    device->busy_streams = 0;
}

/* Commands of different streams have no barrier between them, so they may overlap. */
bool vulkan_record(struct vulkan_device *device, unsigned stream, struct failure *failure) {
    if (!begin(device, failure))
        return false;
    if (device->busy_streams >> stream & 1)
        add_barrier(device, false);
    device->busy_streams |= (uint64_t)1 << stream;
    return true;
}

bool vulkan_order(struct device *base, unsigned stream, unsigned earlier, struct failure *failure) {
    struct vulkan_device *device = (struct vulkan_device *)base;
    (void)failure;
    device->busy_streams |= (device->busy_streams >> earlier & 1) << stream;
    return true;
}

/* Waking from the driver's wait takes longer than most launches, so on a GPU the host polls first.
 */
static bool wait_for_fence(struct vulkan_device *device, struct failure *failure) {
    enum { POLLING_MS = 2 };
    const char *action = "running the kernel";
    int64_t start_ns = clock_ns();
    while (device->base.info->traits.has_own_cores && clock_ms_since(start_ns) < POLLING_MS &&
           device->api.vkGetFenceStatus(device->handle, device->fence) == VK_NOT_READY)
        continue;
    return VULKAN_TRY(action,
                      vkWaitForFences(device->handle, 1, &device->fence, VK_TRUE, UINT64_MAX)) &&
           VULKAN_TRY(action, vkResetFences(device->handle, 1, &device->fence));
}

bool vulkan_submit(struct vulkan_device *device, struct failure *failure) {
    const char *action = "running the kernel";
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                         .pCommandBuffers = &device->commands};
    if (!device->is_recording)
        return true;
    device->is_recording = false;
    add_barrier(device, true);
    if (!VULKAN_TRY(action, vkEndCommandBuffer(device->commands)) ||
        !VULKAN_TRY(action, vkQueueSubmit(device->queue, 1, &info, device->fence)) ||
        !wait_for_fence(device, failure)) {
        failure->is_fatal = true;
        return false;
    }
    EACH(sets, device->retired_sets)
        device->api.vkFreeDescriptorSets(device->handle, sets->pool, sets->count, sets->handles);
    device->retired_sets.count = 0;
    return true;
}

/* The start is stamped after a barrier and before any later command starts. The end is stamped when
 * all earlier commands have ended. */
static bool add_stamp(struct vulkan_device *device, uint32_t query, struct failure *failure) {
    if (!begin(device, failure))
        return false;
    if (query == START) {
        device->api.vkCmdResetQueryPool(device->commands, device->queries, 0, QUERY_COUNT);
        add_barrier(device, false);
    }
    device->api.vkCmdWriteTimestamp(device->commands,
                                    query == START ? VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT
                                                   : VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                    device->queries, query);
    return true;
}

static double tick_ns(const struct vulkan_device *device) {
    return device->physical.properties.limits.timestampPeriod;
}

/* The device's counter may wrap around between the two stamps. */
static bool read_stamps(struct vulkan_device *device, uint64_t *start_ns, uint64_t *end_ns,
                        struct failure *failure) {
    uint64_t ticks[QUERY_COUNT], mask = UINT64_MAX >> (64 - device->physical.timestamp_bits);
    if (!VULKAN_TRY("timing the kernel",
                    vkGetQueryPoolResults(device->handle, device->queries, 0, QUERY_COUNT,
                                          sizeof ticks, ticks, sizeof *ticks,
                                          VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT)))
        return false;
    uint64_t between = (ticks[END] - ticks[START]) & mask;
    *start_ns = (uint64_t)fmodl((long double)ticks[START] * tick_ns(device), 0x1p63L);
    *end_ns = *start_ns + (uint64_t)llround((double)between * tick_ns(device));
    return between <= mask / 2 ||
           failure_set(failure, STATUS_CRASHED, "the device's timer ran backwards");
}

static bool run_fill(void *argument, struct stamped_fill *fill, struct failure *failure) {
    struct vulkan_device *device = argument;
    if (!add_stamp(device, START, failure))
        return false;
    device->api.vkCmdFillBuffer(device->commands, device->staging->handle, 0, STAMPED_FILL_BYTES,
                                1);
    bool ok = add_stamp(device, END, failure) && vulkan_submit(device, failure);
    struct failure is_false;
    if (ok && !read_stamps(device, &fill->start_ns, &fill->end_ns, &is_false))
        fill->start_ns = fill->end_ns = 0;
    return ok;
}

bool vulkan_start_timing(struct device *base, enum timer timer, struct timer_info *timer_info,
                         struct failure *failure) {
    struct vulkan_device *device = (struct vulkan_device *)base;
    if (!device->physical.timestamp_bits)
        device->stamps = STAMPS_FALSE;
    if (!stamps_choose_timer(&device->stamps, run_fill, device, tick_ns(device), timer, timer_info,
                             failure))
        return false;
    device->timer = timer_info->timer;
    device->is_timing = false;
    base->times_us.count = 0;
    return true;
}

bool vulkan_start_clock(struct vulkan_device *device, struct failure *failure) {
    bool ok = device->timer == TIMER_HOST ? vulkan_submit(device, failure)
                                          : add_stamp(device, START, failure);
    device->started_ns = clock_ns();
    return ok;
}

bool vulkan_stop_clock(struct vulkan_device *device, struct failure *failure) {
    device->is_timing = true;
    return device->timer == TIMER_HOST || add_stamp(device, END, failure);
}

bool vulkan_wait(struct device *base, struct failure *failure) {
    struct vulkan_device *device = (struct vulkan_device *)base;
    bool is_timing = device->is_timing;
    device->is_timing = false;
    if (!vulkan_submit(device, failure))
        return false;
    uint64_t start_ns = (uint64_t)device->started_ns, end_ns = (uint64_t)clock_ns();
    if (!is_timing)
        return true;
    if (device->timer != TIMER_HOST && !read_stamps(device, &start_ns, &end_ns, failure))
        return false;
    LIST_ADD(NULL, base->times_us, (double)(end_ns - start_ns) / 1e3);
    return true;
}

bool vulkan_begin_span(struct device *base, bool is_timed, struct failure *failure) {
    return vulkan_wait(base, failure) &&
           (!is_timed || vulkan_start_clock((struct vulkan_device *)base, failure));
}

bool vulkan_end_span(struct device *base, bool is_timed, struct failure *failure) {
    return (!is_timed || vulkan_stop_clock((struct vulkan_device *)base, failure)) &&
           vulkan_wait(base, failure);
}

/* NVIDIA counts nanoseconds, and steps by 32 of them. */
bool vulkan_collect(struct device *base, double *times_us, size_t count,
                    struct timer_info *timer_info, struct failure *failure) {
    const struct vulkan_device *device = (const struct vulkan_device *)base;
    if (device->timer != TIMER_HOST && device->physical.properties.vendorID == NVIDIA_VENDOR)
        timer_info->tick_us = fmax(timer_info->tick_us, 0.032);
    device_find_tick(base, timer_info);
    return device_take_times(base, times_us, count, failure);
}
