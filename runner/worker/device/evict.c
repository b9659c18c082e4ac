#include "worker/device/evict.h"

#include "base/clock.h"
#include "host/cache_lines.h"
#include "worker/device/builtin_kernels.h"

enum { FILLER = 0x11 };
static const double WARMING_S = 0.025;

/* Caches do not always replace the oldest line, so flushing one takes a buffer well above its size.
 * OpenCL drivers often report a smaller cache than the last level. */
static size_t flush_buffer_bytes(const struct device_info *info) {
    size_t size = info->limits[LIMIT_CACHE_BYTES] / 2 * 5,
           most = info->limits[LIMIT_MEMORY_BYTES] / 8;
    most = most < info->largest_buffer_bytes ? most : info->largest_buffer_bytes / 2;
    size_t least = !info->traits.has_own_memory ? 0
                   : info->last_level_bytes     ? (size_t)16 << 20
                                                : (size_t)256 << 20;
    size = size > least ? size : least;
    return round_up(size < most ? size + 1 : most, BUFFER_ALIGNMENT);
}

static bool overwrite(struct device_context *context, size_t size, struct failure *failure) {
    struct memory *flush_buffer = context->flush_buffer;
    if (!flush_buffer->host)
        return context->driver->fill(context_device(context), flush_buffer, flush_buffer->front,
                                     FILLER, size, failure);
    /* Not memset, which goes past the cache for a large size. */
    for (size_t at = 0; at < size; at += LINE_BYTES)
        ((volatile unsigned char *)flush_buffer->host)[flush_buffer->front + at] = FILLER;
    return true;
}

static bool need_flush_buffer(struct device_context *context, struct failure *failure) {
    return context->flush_buffer || ((context->flush_buffer = context_alloc(
                                          context, flush_buffer_bytes(&context->info), failure)) &&
                                     overwrite(context, context->flush_buffer->size, failure));
}

static bool evict_host(struct device_context *context, enum cache_mode mode,
                       struct failure *failure) {
    if (cache_lines_can_flush && mode == CACHE_COLD)
        return true;
    if (!need_flush_buffer(context, failure))
        return false;
    if (mode == CACHE_DIRTY)
        return overwrite(context, context->flush_buffer->size, failure);
    for (size_t at = 0; at < context->flush_buffer->size; at += LINE_BYTES)
        (void)((volatile unsigned char *)context->flush_buffer->host)[at];
    return true;
}

bool evict_cache(struct device_context *context, enum cache_mode mode, struct failure *failure) {
    if (mode == CACHE_WARM)
        return true;
    if (!context->info.traits.has_own_memory)
        return evict_host(context, mode, failure);
    return need_flush_buffer(context, failure) &&
           (mode == CACHE_COLD ? builtin_launch_read(context, context->flush_buffer, failure)
                               : overwrite(context, context->flush_buffer->size, failure));
}

bool warm_device(struct device_context *context, struct failure *failure) {
    for (int64_t end = clock_ns_after(WARMING_S); clock_ns() < end;)
        if (context->info.traits.has_own_memory &&
            !(evict_cache(context, CACHE_COLD, failure) && context_wait(context, failure)))
            return false;
    return true;
}
