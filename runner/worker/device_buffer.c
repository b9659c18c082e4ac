#include "worker/device_buffer.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "host/pages.h"
#include "worker/device_context.h"

/* A kernel's constant and shared copies come from global memory. */
static struct buffer as_stored(const struct buffer *buffer) {
    struct buffer stored = *buffer;
    if (stored.placement == PLACEMENT_CONSTANT || stored.placement == PLACEMENT_SHARED)
        stored.placement = PLACEMENT_GLOBAL;
    stored.placement_is_stated = false;
    stored.symbol = NULL;
    return stored;
}

uint64_t slot_key(const struct buffer *buffer) {
    return buffer_key(&(struct buffer){buffer->name, buffer->type, buffer->count, buffer->role,
                                       .placement = as_stored(buffer).placement});
}

/* Around an input, guards take turns to read as huge, as hugely negative and as NaN, so that a
 * stray read spoils a sum, a minimum or a maximum. Where a kernel may write they read as tiny, so
 * that adding to them shows. They differ between buffers, so that copying one over another shows.
 */
static unsigned char guard_byte(const struct buffer *buffer, unsigned turn, size_t at,
                                uint64_t random) {
    enum { TINY = 0x08, LARGE = 0x64, NEGATIVE = 0xe4, ALL_ONES = 0xff };
    static const unsigned char of_in[TURNS] = {LARGE, NEGATIVE, ALL_ONES},
                               of_inout[TURNS] = {TINY, NEGATIVE, LARGE};
    unsigned lowest = buffer->role == ROLE_IN      ? of_in[turn]
                      : buffer->role == ROLE_INOUT ? of_inout[turn]
                                                   : TINY;
    if (lowest == ALL_ONES)
        return !dtypes[buffer->type].is_signed ? 0
               : at % 4                        ? ALL_ONES
                                               : (unsigned char)(NEGATIVE + random % 16);
    return (unsigned char)(lowest + random % 16);
}

static void make_guards(struct slot *slot) {
    size_t size = slot_guard_offset(slot, 1);
    uint64_t seed = hash_string(0, slot->buffer.name);
    slot->guards = arena_new(&slot->arena, TURNS, size);
    for (size_t at = 0; at < TURNS * size; at++)
        slot->guards[at] = guard_byte(&slot->buffer, (unsigned)(at / size), at % size,
                                      hash_number(seed, at % size));
}

static bool copy_to_device(struct rig *rig, struct memory **copy, const void *bytes, size_t size,
                           struct failure *failure) {
    if (bytes && !*copy)
        *copy = rig_alloc(rig, size ? size : 1, failure);
    return !bytes || (*copy && (!size || rig->driver->write(rig->device, *copy, (*copy)->front,
                                                            bytes, size, failure)));
}

static void drop_copies(struct rig *rig, struct contents *contents) {
    for (unsigned turn = 0; turn < TURNS; turn++)
        rig_free(rig, &contents->images[turn].device);
    rig_free(rig, &contents->device_values);
    rig_free(rig, &contents->device_mask);
}

static void free_contents(struct rig *rig, struct contents *contents) {
    drop_copies(rig, contents);
    contents_release(contents);
    free(contents);
}

struct slot *slot_new(struct rig *rig, const struct buffer *buffer, bool with_copies,
                      struct failure *failure) {
    struct slot *slot = memory_new(1, sizeof *slot);
    slot->key = slot_key(buffer);
    slot->buffer = (struct buffer){arena_string(&slot->arena, buffer->name), buffer->type,
                                   buffer->count, .role = buffer->role};
    slot->guard_turn = -1;
    if ((slot->memory = rig->driver->alloc(rig->device, buffer, failure))) {
        make_guards(slot);
        if (!with_copies || slot->memory->host ||
            copy_to_device(rig, &slot->device_guards, slot->guards, slot_guard_offset(slot, TURNS),
                           failure))
            return slot;
    }
    slot_free(rig, slot);
    return NULL;
}

void slot_free(struct rig *rig, struct slot *slot) {
    if (!slot)
        return;
    EACH(contents, slot->owned)
        free_contents(rig, *contents);
    rig_free(rig, &slot->device_guards);
    rig_free(rig, &slot->memory);
    pages_unmap(&slot->fetched);
    free(slot->owned.items);
    free(slot->of_input.items);
    arena_release(&slot->arena);
    free(slot);
}

/* Into pageable memory that has been written, so that no page fault is in the time. */
static bool time_download(struct rig *rig, struct slot *slot, double *download_ms,
                          struct failure *failure) {
    struct memory *memory = slot->memory, host;
    if (!host_memory_map(&host, memory->size, failure))
        return false;
    memset(host.host, 0, memory->size);
    bool ok = rig->driver->fill(rig->device, memory, memory->front, 0, memory->size, failure) &&
              rig->driver->wait(rig->device, failure);
    int64_t start = clock_ns();
    ok = ok &&
         rig->driver->read(rig->device, memory, memory->front, host.host, memory->size, failure);
    *download_ms = clock_ms_since(start);
    pages_unmap(&host);
    return ok;
}

static bool time_transfers(struct rig *rig, struct slot *slot, struct contents *contents,
                           struct failure *failure) {
    struct memory *memory = slot->memory;
    slot->now = NULL;
    if (role_is_checked(slot->buffer.role) &&
        !time_download(rig, slot, &contents->download_ms, failure))
        return false;
    if (slot->buffer.role == ROLE_OUT || !contents_initial(contents))
        return true;
    int64_t start = clock_ns();
    bool ok = rig->driver->write(rig->device, memory, memory->front, contents_initial(contents),
                                 memory->size, failure);
    contents->upload_ms = clock_ms_since(start);
    return ok;
}

/* Without room for them the host resets and checks instead, which is slower and no less strict. */
static bool make_copies(struct rig *rig, const struct slot *slot, struct contents *contents,
                        struct failure *failure) {
    size_t size = slot->memory->size;
    const struct truth *truth = &contents->truth;
    bool compares = contents->check == CHECK_EXPECTED && !contents->has_any_order;
    bool ok = true;
    for (struct image *image = contents->images; ok && image < contents->images + TURNS; image++)
        ok = copy_to_device(rig, &image->device, image->memory.host, size, failure);
    if (ok && (!compares ||
               (copy_to_device(rig, &contents->device_values, truth->values, size, failure) &&
                copy_to_device(rig, &contents->device_mask, truth->mask, truth->count, failure))))
        return true;
    drop_copies(rig, contents);
    return !failure->is_fatal;
}

static uint64_t contents_key(const struct job *job, size_t input, size_t position) {
    struct buffer stored = as_stored(&job_input(job, input).buffers[position]);
    return hash_number(buffer_key(&stored), job->output_prefix != NULL);
}

static void drop_unwanted(struct rig *rig, struct slot *slot, const struct job *job,
                          size_t position) {
    size_t kept = 0;
    EACH(contents, slot->owned) {
        bool is_wanted = false;
        for (size_t input = 0; input < job_input_count(job); input++)
            is_wanted |= (*contents)->key == contents_key(job, input, position);
        if (is_wanted) {
            slot->owned.items[kept++] = *contents;
            continue;
        }
        slot->now = slot->now == *contents ? NULL : slot->now;
        free_contents(rig, *contents);
    }
    slot->owned.count = kept;
}

static struct contents *find_or_make(struct rig *rig, struct slot *slot, const struct job *job,
                                     size_t input, size_t position, struct failure *failure) {
    uint64_t key = contents_key(job, input, position);
    EACH(contents, slot->owned)
        if ((*contents)->key == key)
            return *contents;
    struct contents *made = memory_new(1, sizeof *made);
    const struct contents *first = input ? slot->of_input.items[FIRST_INPUT] : NULL;
    if (!contents_init(made, job, input, position, first, failure) ||
        !(first || slot->memory->host || time_transfers(rig, slot, made, failure)) ||
        !(!slot->device_guards || make_copies(rig, slot, made, failure))) {
        free_contents(rig, made);
        return NULL;
    }
    made->key = key;
    LIST_ADD(NULL, slot->owned, made);
    return made;
}

bool slot_stage(struct rig *rig, struct slot *slot, const struct job *job, size_t position,
                struct failure *failure) {
    drop_unwanted(rig, slot, job, position);
    slot->of_input.count = 0;
    for (size_t input = 0; input < job_input_count(job); input++) {
        struct contents *contents = find_or_make(rig, slot, job, input, position, failure);
        if (!contents)
            return false;
        LIST_ADD(NULL, slot->of_input, contents);
    }
    return true;
}

/* Takes bytes from `start` on of the device's copy if there is one, and else of the host's. */
static bool place(struct rig *rig, struct memory *to, size_t offset, size_t size,
                  const unsigned char *host, struct memory *copy, size_t start,
                  struct failure *failure) {
    if (to->host)
        memcpy(to->host + offset, host + start, size);
    if (to->host || !size)
        return true;
    return copy ? rig->driver->copy(rig->device, to, offset, copy, copy->front + start, size,
                                    failure)
                : rig->driver->write(rig->device, to, offset, host + start, size, failure);
}

bool slot_set_guards(struct rig *rig, struct slot *slot, unsigned turn, struct failure *failure) {
    struct memory *memory = slot->memory;
    bool takes_turns = slot->buffer.role == ROLE_IN || slot->buffer.role == ROLE_INOUT;
    int wanted = takes_turns ? (int)(turn % TURNS) : 0;
    if (slot->guard_turn == wanted)
        return true;
    slot->guard_turn = wanted;
    size_t start = slot_guard_offset(slot, wanted);
    return place(rig, memory, 0, memory->front, slot->guards, slot->device_guards, start,
                 failure) &&
           place(rig, memory, memory->front + memory->size, memory->back, slot->guards,
                 slot->device_guards, start + memory->front, failure);
}

/* Only an output with a truth takes turns, if there is an image to go by. */
void slot_choose_reset(struct slot *slot, unsigned turn) {
    const struct contents *now = slot->now;
    bool is_output = slot->buffer.role == ROLE_OUT;
    const struct image *image =
        &now->images[is_output && now->check == CHECK_EXPECTED ? turn % TURNS : 0];
    slot->image = image->memory.host ? image : NULL;
    slot->filler = is_output ? poison_byte(slot->buffer.type, turn) : 0;
}

bool slot_reset(struct rig *rig, struct slot *slot, unsigned turn, struct failure *failure) {
    struct memory *memory = slot->memory;
    slot_choose_reset(slot, turn);
    if (slot->image)
        return place(rig, memory, memory->front, memory->size, slot->image->memory.host,
                     slot->image->device, 0, failure);
    if (!memory->host)
        return rig->driver->fill(rig->device, memory, memory->front, slot->filler, memory->size,
                                 failure);
    memset(memory->host + memory->front, slot->filler, memory->size);
    return true;
}

bool slot_is_poison(const struct slot *slot, const unsigned char *elements, size_t index) {
    size_t size = dtypes[slot->buffer.type].size, at = index * size;
    return slot->buffer.role == ROLE_OUT &&
           elements[at] == (slot->image ? slot->image->memory.host[at] : slot->filler) &&
           memcmp(elements + at, elements + at + 1, size - 1) == 0;
}

bool slot_publish(struct rig *rig, struct slot *slot, struct failure *failure) {
    struct image *image = slot->now->images;
    return !image->device ||
           copy_to_device(rig, &image->device, image->memory.host, slot->memory->size, failure);
}

const unsigned char *slot_fetch(struct rig *rig, struct slot *slot, struct failure *failure) {
    struct memory *memory = slot->memory;
    size_t extent = memory_extent(memory);
    if (memory->host)
        return memory->host + memory->front;
    bool ok = (slot->fetched.host || host_memory_map(&slot->fetched, extent, failure)) &&
              rig->driver->read(rig->device, memory, 0, slot->fetched.host, extent, failure);
    return ok ? slot->fetched.host + memory->front : NULL;
}
