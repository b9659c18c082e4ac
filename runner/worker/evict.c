#include "worker/evict.h"

#include "base/clock.h"
#include "host/cache_lines.h"
#include "worker/builtin_kernels.h"

enum { FILLER = 0x11 };
static const double WARMING_S = 0.025;

/* Caches do not replace strictly the oldest line, so sweeping one takes a good deal more than its
 * size. OpenCL drivers often report a smaller cache than the last. */
static size_t sweeper_bytes(const struct device_info *info) {
    size_t size = info->limits[LIMIT_CACHE_BYTES] / 2 * 5,
           most = info->limits[LIMIT_MEMORY_BYTES] / 8;
    size_t least = !info->is_gpu ? 0 : info->peak_gb_per_s ? (size_t)16 << 20 : (size_t)256 << 20;
    size = size > least ? size : least;
    return round_up(size < most ? size + 1 : most, BUFFER_ALIGNMENT);
}

static bool overwrite(struct rig *rig, size_t size, struct failure *failure) {
    struct memory *sweeper = rig->sweeper;
    if (!sweeper->host)
        return rig->driver->fill(rig->device, sweeper, sweeper->front, FILLER, size, failure);
    /* Not memset, which goes past the cache for a large size. */
    for (size_t at = 0; at < size; at += LINE_BYTES)
        ((volatile unsigned char *)sweeper->host)[sweeper->front + at] = FILLER;
    return true;
}

static bool need_sweeper(struct rig *rig, struct failure *failure) {
    return rig->sweeper || ((rig->sweeper = rig_alloc(rig, sweeper_bytes(&rig->info), failure)) &&
                            overwrite(rig, rig->sweeper->size, failure));
}

static bool evict_host(struct rig *rig, enum cache_mode mode, struct failure *failure) {
    if (cache_lines_can_flush && mode == CACHE_COLD)
        return true;
    if (!need_sweeper(rig, failure))
        return false;
    if (mode == CACHE_DIRTY)
        return overwrite(rig, rig->sweeper->size, failure);
    for (size_t at = 0; at < rig->sweeper->size; at += LINE_BYTES)
        (void)((volatile unsigned char *)rig->sweeper->host)[at];
    return true;
}

bool evict_cache(struct rig *rig, enum cache_mode mode, struct failure *failure) {
    if (mode == CACHE_WARM)
        return true;
    if (!rig->info.is_gpu)
        return evict_host(rig, mode, failure);
    return need_sweeper(rig, failure) &&
           (mode == CACHE_COLD ? assist_read(rig, rig->sweeper, failure)
                               : overwrite(rig, rig->sweeper->size, failure));
}

bool warm_device(struct rig *rig, struct failure *failure) {
    for (int64_t end = clock_ns_after(WARMING_S); clock_ns() < end;)
        if (rig->info.is_gpu &&
            !(evict_cache(rig, CACHE_COLD, failure) && rig->driver->wait(rig->device, failure)))
            return false;
    return true;
}
