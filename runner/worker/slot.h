/* One buffer on the device, with what it must hold before a launch and after. */
#pragma once

#include "backend/backend.h"
#include "base/file.h"
#include "worker/truth.h"

struct rig;

struct slot {
    struct arena arena;
    uint64_t key;
    struct buffer buffer; /* without its formula and paths */
    struct memory *memory;
    /* All of `memory` as it is before a launch: guards, and initial elements or poison. */
    struct memory image;
    struct memory fetched;

    /* An element's poison is the first, unless that might be its right value. */
    unsigned char poisons[2];
    _Atomic bool has_uniform_poison;

    struct file_view expected;
    struct truth truth;
    bool zeros_would_pass;

    /* Copies for checks on the device; NULL where the host checks. */
    struct memory *device_image, *device_values, *device_mask;
    double upload_ms, download_ms;
};

/* Equal for buffers that one slot can serve. */
uint64_t slot_key(const struct buffer *buffer, unsigned restart);
struct slot *slot_new(struct rig *rig, const struct buffer *buffer, unsigned restart,
                      bool with_copies, struct failure *failure);
void slot_free(struct rig *rig, struct slot *slot); /* may be NULL */

static inline unsigned char *slot_initial(const struct slot *slot) {
    return slot->image.host + slot->memory->front;
}

/* Whether a launch can change what the next one would start from. */
bool slot_needs_restoring(const struct slot *slot);
/* Puts the initial elements, or the poison, in place. */
bool slot_reset(struct rig *rig, struct slot *slot, struct failure *failure);
/* All of its memory as it is now, guards included. The device must be idle. */
const unsigned char *slot_fetch(struct rig *rig, struct slot *slot, struct failure *failure);

/* Gives an element its other poison. slot_publish then tells the device of all such changes. */
void slot_swap_poison(struct slot *slot, size_t index);
bool slot_publish(struct rig *rig, struct slot *slot, struct failure *failure);
