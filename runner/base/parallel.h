/* Long loops over buffers, spread over the cores. No thread outlives the call. */
#pragma once

#include <stddef.h>

enum { PARALLEL_PARTS = 16 };

/* Calls `body` for consecutive ranges that cover 0 to `count`, with `part` counting from 0 and
 * below PARALLEL_PARTS. A short loop is one part, on the calling thread. */
void parallel_for(size_t count, void (*body)(void *context, size_t part, size_t start, size_t end),
                  void *context);
