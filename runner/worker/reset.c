/* What the buffers hold when a launch starts, and whether the caches do. */
#include <string.h>

#include "base/lines.h"
#include "worker/evict.h"
#include "worker/trial.h"

/* On the host this takes as long as many a kernel does, so it is one loop, over the lines of all
 * the buffers end to end. */
struct pass {
    const struct rig *rig;
    bool flushes;
};

static bool is_reset(const struct slot *slot) {
    return slot->buffer.role == ROLE_OUT || slot_needs_restoring(slot);
}

static size_t count_lines(const struct pass *pass, const struct slot *slot) {
    bool has_work = pass->flushes || is_reset(slot);
    return has_work ? round_up(slot->memory->size, LINE_BYTES) / LINE_BYTES : 0;
}

static void reset_stretch(const struct slot *slot, size_t offset, size_t size, bool flushes) {
    unsigned char *to = slot->memory->host + slot->memory->front + offset;
    const unsigned char *initial = slot_initial(slot) + offset;
    if (!flushes) {
        if (slot->has_uniform_poison)
            memset(to, slot->poisons[0], size);
        else
            memcpy(to, initial, size);
        return;
    }
    if (slot->has_uniform_poison)
        lines_fill(to, slot->poisons[0], size);
    else if (is_reset(slot))
        lines_copy(to, initial, size);
    lines_flush(to, size);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static void reset_part(void *context, size_t part, size_t start, size_t end) {
    (void)part;
    const struct pass *pass = context;
    EACH(slot, pass->rig->slots) {
        size_t lines = count_lines(pass, *slot), offset = start * LINE_BYTES;
        if (start < least(end, lines))
            reset_stretch(*slot, offset, least(end * LINE_BYTES, (*slot)->memory->size) - offset,
                          pass->flushes);
        start -= least(start, lines);
        end -= least(end, lines);
    }
}

static void reset_on_host(const struct trial *trial, enum cache_mode cache) {
    struct pass pass = {trial->rig, cache != CACHE_WARM};
    size_t lines = 0;
    EACH(slot, trial->rig->slots)
        lines += count_lines(&pass, *slot);
    /* Other threads would draw a warm case's lines into the caches of other cores. */
    struct gang *gang = trial->job->sampling.cache == CACHE_WARM ? NULL : trial->gang;
    gang_for(gang, lines, LINE_BYTES, reset_part, &pass);
}

static bool reset_on_device(struct rig *rig, struct failure *failure) {
    EACH(slot, rig->slots)
        if (is_reset(*slot) && !slot_reset(rig, *slot, failure))
            return false;
    return true;
}

bool trial_reset(struct trial *trial, enum cache_mode cache, struct failure *failure) {
    if (!trial->rig->info.is_gpu)
        reset_on_host(trial, cache);
    else if (!reset_on_device(trial->rig, failure))
        return false;
    return evict_cache(trial->rig, cache, failure);
}
