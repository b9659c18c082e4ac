/* What the buffers hold when a launch starts, and whether the caches do. */
#include <string.h>

#include "host/cache_lines.h"
#include "worker/evict.h"
#include "worker/execution.h"

/* On the host this takes as long as many a kernel does, so it is one loop, over the lines of all
 * the buffers end to end. */
struct pass {
    const struct rig *rig;
    bool flushes;
};

static bool is_reset(const struct slot *slot) {
    return slot->buffer.role == ROLE_OUT || slot->now->is_restored;
}

static size_t count_lines(const struct pass *pass, const struct slot *slot) {
    bool has_work = pass->flushes || is_reset(slot);
    return has_work ? round_up(slot->memory->size, LINE_BYTES) / LINE_BYTES : 0;
}

static void reset_stretch(const struct slot *slot, size_t offset, size_t size, bool flushes) {
    unsigned char *to = slot->memory->host + slot->memory->front + offset;
    const unsigned char *image = slot->image ? slot->image->memory.host + offset : NULL;
    if (is_reset(slot) && image && flushes)
        cache_lines_copy(to, image, size);
    else if (is_reset(slot) && image)
        memcpy(to, image, size);
    else if (is_reset(slot) && flushes)
        cache_lines_fill(to, slot->filler, size);
    else if (is_reset(slot))
        memset(to, slot->filler, size);
    if (flushes)
        cache_lines_flush(to, size);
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

/* Other threads would draw a warm case's lines into the caches of other cores. */
static struct thread_pool *gang_for_writing(const struct trial *trial) {
    return trial->job->sampling.cache == CACHE_WARM ? NULL : trial->pool;
}

static void reset_on_host(const struct trial *trial, enum cache_mode cache) {
    struct pass pass = {trial->rig, cache != CACHE_WARM};
    size_t lines = 0;
    EACH(slot, trial->rig->slots) {
        slot_choose_reset(*slot, trial->turn);
        lines += count_lines(&pass, *slot);
    }
    thread_pool_for(gang_for_writing(trial), lines, LINE_BYTES, reset_part, &pass);
}

static bool reset_on_device(const struct trial *trial, struct failure *failure) {
    EACH(slot, trial->rig->slots)
        if (is_reset(*slot) && !slot_reset(trial->rig, *slot, trial->turn, failure))
            return false;
    return true;
}

bool trial_reset(struct trial *trial, enum cache_mode cache, struct failure *failure) {
    if (!trial->rig->info.is_gpu)
        reset_on_host(trial, cache);
    else if (!reset_on_device(trial, failure))
        return false;
    return evict_cache(trial->rig, cache, failure);
}

static void load_part(void *context, size_t part, size_t start, size_t end) {
    (void)part;
    const struct slot *slot = context;
    memcpy(slot->memory->host + slot->memory->front + start, contents_initial(slot->now) + start,
           end - start);
}

bool trial_load_input(struct trial *trial, size_t input, unsigned guard_turn, bool rewrites,
                      struct failure *failure) {
    struct rig *rig = trial->rig;
    trial->input = rig->heartbeat->input = input;
    trial->guard_turn = guard_turn;
    EACH(each, rig->slots) {
        struct slot *slot = *each;
        bool loads =
            slot->buffer.role == ROLE_IN && (rewrites || slot->now != slot->of_input.items[input]);
        slot->now = slot->of_input.items[input];
        if (loads && slot->memory->host)
            thread_pool_for(gang_for_writing(trial), slot->memory->size, 2, load_part, slot);
        else if (loads && !slot_reset(rig, slot, 0, failure))
            return false;
        if (!slot_set_guards(rig, slot, guard_turn, failure))
            return false;
    }
    return trial_rebind(trial, failure);
}
