/* One buffer on the device, with its guards, and its contents for each input of a job. */
#pragma once

#include "worker/contents.h"

struct rig;

struct slot {
    struct arena arena;
    uint64_t key;
    struct buffer buffer; /* only its name, type, count and role */
    struct memory *memory, fetched;

    LIST(struct contents *) owned;
    LIST(struct contents *) of_input; /* by position; inputs may share them */
    struct contents *now;             /* NULL until the memory holds any */
    const struct image *image;        /* that the last reset put in place; or NULL, and then ... */
    unsigned char filler;             /* ... it filled the buffer with this */
    size_t poison_miss;               /* see outputs.c */

    /* For each turn, the bytes before the elements and then those behind them. */
    unsigned char *guards;
    struct memory *device_guards; /* NULL where the host checks */
    int guard_turn;               /* that the memory holds, or -1 */
};

/* Equal for buffers that one slot can serve. */
uint64_t slot_key(const struct buffer *buffer);
/* `with_copies` keeps copies on the device, so that it can do the resets and the checks. */
struct slot *slot_new(struct rig *rig, const struct buffer *buffer, bool with_copies,
                      struct failure *failure);
void slot_free(struct rig *rig, struct slot *slot); /* may be NULL */
/* Gives it the contents of that buffer of the job, for each input, keeping any that it has. */
bool slot_stage(struct rig *rig, struct slot *slot, const struct job *job, size_t position,
                struct failure *failure);

/* Where a turn's guards start in `guards`. */
static inline size_t slot_guard_offset(const struct slot *slot, int turn) {
    return (size_t)turn * (slot->memory->front + slot->memory->back);
}

bool slot_set_guards(struct rig *rig, struct slot *slot, unsigned turn, struct failure *failure);

/* Chooses what a reset in that turn puts in place: sets `image` and `filler`. */
void slot_choose_reset(struct slot *slot, unsigned turn);
/* Puts the initial elements, or the poison, in place. */
bool slot_reset(struct rig *rig, struct slot *slot, unsigned turn, struct failure *failure);
/* Whether an element of an output is as the last reset left it. */
bool slot_is_poison(const struct slot *slot, const unsigned char *elements, size_t index);
/* Tells the device that the host has changed the image. */
bool slot_publish(struct rig *rig, struct slot *slot, struct failure *failure);

/* The elements as they are now, with the guards around them. The device must be idle. */
const unsigned char *slot_fetch(struct rig *rig, struct slot *slot, struct failure *failure);
