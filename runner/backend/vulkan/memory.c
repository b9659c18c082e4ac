/* Buffers with their guards, and copies. The host reaches a CPU device's buffers, and pinned ones,
 * in place. It reaches the others through a staging buffer. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backend/api/pages.h"
#include "backend/vulkan/vulkan.h"

enum { STAGING_BYTES = 16 << 20 };

static const char *const ALLOCATING = "allocating a buffer";

/* Drivers list the better types first. Returns UINT32_MAX if none has the properties. */
static uint32_t find_type(const struct vulkan_device *device, uint32_t allowed,
                          VkMemoryPropertyFlags wanted) {
    const VkPhysicalDeviceMemoryProperties *memory = &device->physical.memory;
    for (uint32_t i = 0; i < memory->memoryTypeCount; i++)
        if (allowed >> i & 1 && (memory->memoryTypes[i].propertyFlags & wanted) == wanted)
            return i;
    return UINT32_MAX;
}

/* Vulkan promises each of these kinds of memory, except for the cached one. */
static uint32_t choose_type(const struct vulkan_device *device, uint32_t allowed, bool is_mapped) {
    const VkMemoryPropertyFlags mappable =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    if (!is_mapped)
        return find_type(device, allowed, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    uint32_t cached = find_type(device, allowed, mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    return cached != UINT32_MAX ? cached : find_type(device, allowed, mappable);
}

static bool place(struct vulkan_device *device, struct vulkan_memory *own, size_t size,
                  bool is_mapped, struct failure *failure) {
    size_t extent =
        round_up(FRONT_GUARD_BYTES + size + BACK_GUARD_BYTES, (size_t)sysconf(_SC_PAGESIZE));
    own->memory =
        (struct memory){FRONT_GUARD_BYTES, size, extent - FRONT_GUARD_BYTES - size, .host = NULL};
    VkBufferCreateInfo buffer = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = extent,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkMemoryRequirements needs;
    if (!VULKAN_TRY(ALLOCATING, vkCreateBuffer(device->handle, &buffer, NULL, &own->handle)))
        return false;
    device->api.vkGetBufferMemoryRequirements(device->handle, own->handle, &needs);
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                       choose_type(device, needs.memoryTypeBits, is_mapped)};
    return VULKAN_TRY(ALLOCATING,
                      vkAllocateMemory(device->handle, &allocation, NULL, &own->allocation)) &&
           VULKAN_TRY(ALLOCATING,
                      vkBindBufferMemory(device->handle, own->handle, own->allocation, 0)) &&
           (!is_mapped ||
            VULKAN_TRY(ALLOCATING, vkMapMemory(device->handle, own->allocation, 0, VK_WHOLE_SIZE, 0,
                                               (void **)&own->memory.host)));
}

bool vulkan_staging_init(struct vulkan_device *device, struct failure *failure) {
    device->staging = memory_new(1, sizeof *device->staging);
    return place(device, device->staging,
                 device->base.info->traits.has_own_memory ? STAGING_BYTES : STAMPED_FILL_BYTES,
                 true, failure);
}

struct memory *vulkan_alloc(struct device *base, const struct buffer *buffer,
                            struct failure *failure) {
    struct vulkan_memory *own = memory_new(1, sizeof *own);
    bool is_apart = base->info->traits.has_own_memory;
    if (is_apart && buffer->placement == PLACEMENT_HOST
            ? pages_map(&own->memory, buffer_bytes(buffer), failure)
            : place((struct vulkan_device *)base, own, buffer_bytes(buffer),
                    !is_apart || buffer->placement == PLACEMENT_PINNED, failure))
        return &own->memory;
    vulkan_free(base, &own->memory);
    return NULL;
}

void vulkan_free(struct device *base, struct memory *memory) {
    struct vulkan_device *device = (struct vulkan_device *)base;
    struct vulkan_memory *own = (struct vulkan_memory *)memory;
    struct failure later; /* a lost device fails again */
    vulkan_submit(device, &later);
    if (!own->handle)
        pages_unmap(memory);
    device->api.vkDestroyBuffer(device->handle, own->handle, NULL);
    device->api.vkFreeMemory(device->handle, own->allocation, NULL);
    free(own);
}

static bool record_copy(struct vulkan_device *device, unsigned stream, struct copy_end to,
                        struct copy_end from, struct region region, struct failure *failure) {
    if (!vulkan_record(device, stream, failure))
        return false;
    VkBufferCopy *rows = memory_new(region.height, sizeof *rows);
    for (size_t row = 0; row < region.height; row++)
        rows[row] = (VkBufferCopy){from.offset + row * region.from_pitch,
                                   to.offset + row * region.to_pitch, region.width};
    device->api.vkCmdCopyBuffer(device->commands, from.memory->handle, to.memory->handle,
                                (uint32_t)region.height, rows);
    free(rows);
    return true;
}

/* For a region that fits the staging buffer. One of its ends is the host's own memory. */
static bool stage(struct vulkan_device *device, unsigned stream, struct copy_end to,
                  struct copy_end from, struct region region, struct failure *failure) {
    struct copy_end staging = {.memory = device->staging};
    struct region inward = region, outward = region;
    inward.to_pitch = outward.from_pitch = region.width;
    if (from.host)
        host_copy(device->staging->memory.host, from.host + from.offset, &inward);
    if (!(from.host ? record_copy(device, stream, to, staging, outward, failure)
                    : record_copy(device, stream, staging, from, inward, failure)) ||
        !vulkan_submit(device, failure))
        return false;
    if (to.host)
        host_copy(to.host + to.offset, device->staging->memory.host, &outward);
    return true;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

bool vulkan_copy_region(struct vulkan_device *device, unsigned stream, struct copy_end to,
                        struct copy_end from, struct region region, struct failure *failure) {
    if (!region.width)
        return true;
    if (!from.host && !to.host)
        return record_copy(device, stream, to, from, region, failure);
    if (from.host && to.host) {
        host_copy(to.host + to.offset, from.host + from.offset, &region);
        return true;
    }
    size_t room = device->staging->memory.size, width = least(region.width, room);
    for (size_t row = 0; row < region.height; row += room / width)
        for (size_t at = 0; at < region.width; at += width) {
            struct copy_end part_to = to, part_from = from;
            struct region part = region;
            part_to.offset += row * region.to_pitch + at;
            part_from.offset += row * region.from_pitch + at;
            part.width = least(width, region.width - at);
            part.height = least(room / width, region.height - row);
            if (!stage(device, stream, part_to, part_from, part, failure))
                return false;
        }
    return true;
}

static struct copy_end in_buffer(struct memory *memory, size_t offset) {
    return (struct copy_end){(struct vulkan_memory *)memory, NULL, offset};
}

static bool copy_bytes(struct device *base, struct copy_end to, struct copy_end from, size_t size,
                       struct failure *failure) {
    return vulkan_copy_region((struct vulkan_device *)base, 0, to, from,
                              (struct region){size, 1, size, size}, failure);
}

bool vulkan_write(struct device *base, struct memory *to, size_t offset, const void *from,
                  size_t size, struct failure *failure) {
    return copy_bytes(base, in_buffer(to, offset), (struct copy_end){.host = (void *)from}, size,
                      failure);
}

bool vulkan_read(struct device *base, struct memory *from, size_t offset, void *to, size_t size,
                 struct failure *failure) {
    return copy_bytes(base, (struct copy_end){.host = to}, in_buffer(from, offset), size, failure);
}

bool vulkan_copy(struct device *base, struct memory *to, size_t to_offset, struct memory *from,
                 size_t from_offset, size_t size, struct failure *failure) {
    return copy_bytes(base, in_buffer(to, to_offset), in_buffer(from, from_offset), size, failure);
}

/* Vulkan fills only whole words, so the host writes any bytes before and after them. */
bool vulkan_fill(struct device *base, struct memory *to, size_t offset, unsigned char byte,
                 size_t size, struct failure *failure) {
    struct vulkan_device *device = (struct vulkan_device *)base;
    uint32_t word = byte * 0x01010101U;
    size_t head = least(round_up(offset, sizeof word) - offset, size),
           tail = (size - head) % sizeof word, words = size - head - tail;
    if (!vulkan_write(base, to, offset, &word, head, failure) ||
        !vulkan_write(base, to, offset + size - tail, &word, tail, failure) ||
        !vulkan_record(device, 0, failure))
        return false;
    if (words)
        device->api.vkCmdFillBuffer(device->commands, ((struct vulkan_memory *)to)->handle,
                                    offset + head, words, word);
    return true;
}
