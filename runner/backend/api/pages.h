/* Host memory for a buffer, between two pages that fault when touched. */
#pragma once

#include "backend/api/device.h"

/* Sets all of `memory`. The back guard pads to BUFFER_ALIGNMENT, and a faulting page follows. */
bool pages_map(struct memory *memory, size_t size, struct failure *failure);
/* The same in whole pages of a larger size, which is a power of two; or of the usual size for 0. */
bool pages_map_aligned(struct memory *memory, size_t size, size_t page_bytes,
                       struct failure *failure);
/* Gives far fewer page faults, where the system allows huge pages. */
void pages_prefer_huge(const struct memory *memory);
void pages_unmap(struct memory *memory);
/* The start and size of the whole pages that hold the memory. */
void *pages_start(const struct memory *memory, size_t *size);
