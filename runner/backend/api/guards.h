/* Where a buffer's guards lie, and how large they are. */
#pragma once

#include <stddef.h>

enum { FRONT_GUARD_BYTES = 4096, BUFFER_ALIGNMENT = 256 };

/* A buffer's elements, with guard bytes in front and at the back. Offsets count from the front
 * guard. A backend's own struct for memory starts with this one. */
struct memory {
    size_t front, size, back;
    unsigned char *host; /* where the host can reach it in place while the device is idle */
    size_t page_bytes;   /* of a mapping in huge pages; else 0 */
};

static inline size_t round_up(size_t size, size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

static inline size_t memory_extent(const struct memory *memory) {
    return memory->front + memory->size + memory->back;
}
