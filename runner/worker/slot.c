#include "worker/slot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "backend/pages.h"
#include "base/clock.h"
#include "base/parallel.h"
#include "job/content.h"
#include "worker/rig.h"

/* As reals: NaN, hugely negative, hugely positive. Restarts take turns, so a kernel that takes the
 * minimum or maximum with what was there before cannot pass them all. */
static const unsigned char real_poisons[] = {0xff, 0xfb, 0x7b},
                           integer_poisons[] = {0xa5, 0x5a, 0x01};

static size_t poison_turn(unsigned restart) {
    return restart ? (restart - 1) % COUNT_OF(real_poisons) : 0;
}

uint64_t slot_key(const struct buffer *buffer, unsigned restart) {
    struct buffer stored =
        *buffer; /* a kernel's constant and shared copies come from global memory */
    if (stored.placement == PLACEMENT_CONSTANT || stored.placement == PLACEMENT_SHARED)
        stored.placement = PLACEMENT_GLOBAL;
    stored.placement_is_stated = false;
    stored.symbol = NULL;
    return hash_number(buffer_key(&stored), poison_turn(restart));
}

/* Guards differ between buffers, so that copying one over another shows. Around an input they read
 * as huge numbers, which spoil a result; elsewhere as tiny ones, which any addition changes. */
static void write_guard(const struct slot *slot, size_t start, size_t size) {
    uint64_t seed = hash_string(0, slot->buffer.name);
    unsigned lowest = slot->buffer.role == ROLE_IN ? 0x64 : 0x08;
    for (size_t at = start; at < start + size; at++)
        slot->image.host[at] = (unsigned char)(lowest + hash_number(seed, at) % 16);
}

void slot_swap_poison(struct slot *slot, size_t index) {
    size_t size = element_types[slot->buffer.type].size;
    unsigned char *element = slot_initial(slot) + index * size;
    memset(element, slot->poisons[*element == slot->poisons[0]], size);
    slot->has_uniform_poison = false;
}

static void poison_part(void *context, size_t part, size_t start, size_t end) {
    (void)part;
    struct slot *slot = context;
    size_t size = element_types[slot->buffer.type].size;
    memset(slot_initial(slot) + start * size, slot->poisons[0], (end - start) * size);
    while (slot->truth.values &&
           (start = truth_find_uniform(&slot->truth, slot->poisons[0], true, start, end)) < end)
        slot_swap_poison(slot, start++);
}

static void write_poison(struct slot *slot, unsigned restart) {
    const unsigned char *poisons =
        element_types[slot->buffer.type].is_real ? real_poisons : integer_poisons;
    slot->poisons[0] = poisons[poison_turn(restart)];
    slot->poisons[1] = poisons[(poison_turn(restart) + 1) % COUNT_OF(real_poisons)];
    slot->has_uniform_poison = true;
    parallel_for(slot->buffer.count, poison_part, slot);
}

static bool read_truth(struct slot *slot, const struct buffer *buffer, struct error *error) {
    if (buffer->check != CHECK_EXPECTED)
        return true;
    if (!data_file_open(&buffer->expected, buffer, &slot->expected, error))
        return false;
    size_t end = buffer->expected.offset + buffer_bytes(buffer);
    struct truth *truth = &slot->truth;
    *truth = (struct truth){buffer->type,
                            buffer->count,
                            slot->expected.bytes + buffer->expected.offset,
                            slot->expected.size == end + buffer->count ? slot->expected.bytes + end
                                                                       : NULL,
                            buffer->rtol,
                            buffer->atol};
    if (isnan(truth->atol))
        truth->atol = truth->rtol ? truth->rtol * truth_typical_size(truth) : 0;
    bool compares_any = !truth->mask || memchr(truth->mask, 1, truth->count);
    slot->zeros_would_pass =
        compares_any && truth_find_uniform(truth, 0, false, 0, truth->count) == truth->count;
    return true;
}

static bool map_host(struct memory *memory, size_t size, struct failure *failure) {
    if (!pages_map(memory, size, failure))
        return false;
    void *start = pages_start(memory, &size);
    madvise(start, size, MADV_HUGEPAGE); /* far fewer page faults, where the system allows */
    *memory = (struct memory){0, memory_extent(memory), 0, memory->host};
    return true;
}

static bool make_image(struct slot *slot, const struct buffer *buffer, unsigned restart,
                       struct failure *failure) {
    const struct memory *memory = slot->memory;
    struct error error;
    if (!map_host(&slot->image, memory_extent(memory), failure))
        return false;
    if (!read_truth(slot, buffer, &error) ||
        (buffer->init.kind != CONTENT_NONE &&
         !content_generate(buffer, slot_initial(slot), &error)))
        return failure_set(failure, STATUS_COMPILE_ERROR, "%s", error.message);
    if (buffer->role == ROLE_OUT)
        write_poison(slot, restart);
    write_guard(slot, 0, memory->front);
    write_guard(slot, memory->front + memory->size, memory->back);
    return true;
}

/* The first transfer of each buffer is also the one whose time is reported. */
static bool upload(struct rig *rig, struct slot *slot, struct failure *failure) {
    size_t extent = memory_extent(slot->memory);
    if (slot->memory->host) {
        memcpy(slot->memory->host, slot->image.host, extent);
        return true;
    }
    int64_t start = clock_ns();
    if (!rig->driver->write(rig->device, slot->memory, 0, slot->image.host, extent, failure))
        return false;
    slot->upload_ms = slot->buffer.init.kind == CONTENT_NONE ? NAN : clock_ms_since(start);
    if (!role_is_checked(slot->buffer.role))
        return true;
    start = clock_ns();
    bool ok = rig->driver->read(rig->device, slot->memory, 0, slot->image.host, extent, failure);
    slot->download_ms = clock_ms_since(start);
    return ok;
}

static bool copy_to_device(struct rig *rig, struct memory **copy, const void *bytes, size_t size,
                           struct failure *failure) {
    if (bytes && !*copy)
        *copy = rig_alloc(rig, size, failure);
    return !bytes ||
           (*copy && rig->driver->write(rig->device, *copy, (*copy)->front, bytes, size, failure));
}

static void drop_copies(struct rig *rig, struct slot *slot) {
    struct memory **copies[] = {&slot->device_image, &slot->device_values, &slot->device_mask};
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        if (*copies[i])
            rig->driver->free(rig->device, *copies[i]);
        *copies[i] = NULL;
    }
}

/* Without room for them the host checks instead, which is slower and no less strict. */
static bool make_copies(struct rig *rig, struct slot *slot, struct failure *failure) {
    size_t extent = memory_extent(slot->memory);
    struct memory *image = slot->device_image = rig_alloc(rig, extent, failure);
    if (image &&
        rig->driver->copy(rig->device, image, image->front, slot->memory, 0, extent, failure) &&
        copy_to_device(rig, &slot->device_values, slot->truth.values, slot->memory->size,
                       failure) &&
        copy_to_device(rig, &slot->device_mask, slot->truth.mask, slot->truth.count, failure))
        return true;
    drop_copies(rig, slot);
    return !failure->is_fatal;
}

struct slot *slot_new(struct rig *rig, const struct buffer *buffer, unsigned restart,
                      bool with_copies, struct failure *failure) {
    struct slot *slot = memory_new(1, sizeof *slot);
    slot->key = slot_key(buffer, restart);
    slot->buffer = (struct buffer){arena_string(&slot->arena, buffer->name),
                                   buffer->type,
                                   buffer->count,
                                   buffer->role,
                                   .init.kind = buffer->init.kind,
                                   .check = buffer->check};
    slot->upload_ms = slot->download_ms = NAN;
    slot->memory = rig->driver->alloc(rig->device, buffer, failure);
    if (slot->memory && make_image(slot, buffer, restart, failure) && upload(rig, slot, failure) &&
        (!with_copies || slot->memory->host || make_copies(rig, slot, failure)))
        return slot;
    slot_free(rig, slot);
    return NULL;
}

void slot_free(struct rig *rig, struct slot *slot) {
    if (!slot)
        return;
    drop_copies(rig, slot);
    if (slot->memory)
        rig->driver->free(rig->device, slot->memory);
    pages_unmap(&slot->image);
    pages_unmap(&slot->fetched);
    file_view_release(&slot->expected);
    arena_release(&slot->arena);
    free(slot);
}

bool slot_needs_restoring(const struct slot *slot) {
    return slot->buffer.role != ROLE_IN && slot->buffer.init.kind != CONTENT_NONE;
}

bool slot_reset(struct rig *rig, struct slot *slot, struct failure *failure) {
    struct memory *memory = slot->memory, *image = slot->device_image;
    if (memory->host && slot->has_uniform_poison)
        memset(memory->host + memory->front, slot->poisons[0], memory->size);
    else if (memory->host)
        memcpy(memory->host + memory->front, slot_initial(slot), memory->size);
    else if (slot->has_uniform_poison)
        return rig->driver->fill(rig->device, memory, memory->front, slot->poisons[0], memory->size,
                                 failure);
    else if (image)
        return rig->driver->copy(rig->device, memory, memory->front, image,
                                 image->front + memory->front, memory->size, failure);
    else
        return rig->driver->write(rig->device, memory, memory->front, slot_initial(slot),
                                  memory->size, failure);
    return true;
}

const unsigned char *slot_fetch(struct rig *rig, struct slot *slot, struct failure *failure) {
    size_t extent = memory_extent(slot->memory);
    if (slot->memory->host)
        return slot->memory->host;
    bool ok = (slot->fetched.host || map_host(&slot->fetched, extent, failure)) &&
              rig->driver->read(rig->device, slot->memory, 0, slot->fetched.host, extent, failure);
    return ok ? slot->fetched.host : NULL;
}

bool slot_publish(struct rig *rig, struct slot *slot, struct failure *failure) {
    return !slot->device_image || copy_to_device(rig, &slot->device_image, slot->image.host,
                                                 memory_extent(slot->memory), failure);
}
