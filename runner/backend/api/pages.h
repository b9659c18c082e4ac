/* Host memory for a buffer, between two pages that fault when touched. */
#pragma once

#include "backend/api/device.h"

/* Sets all of `memory`. The back guard is the padding to BUFFER_ALIGNMENT; then the fence. */
bool pages_map(struct memory *memory, size_t size, struct failure *failure);
void pages_unmap(struct memory *memory);
/* The whole pages that hold it. */
void *pages_start(const struct memory *memory, size_t *size);
