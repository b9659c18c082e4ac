/* Writes memory without going through the processor's caches, and flushes memory from them. Each
 * range must start on a cache line, and may end anywhere. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { LINE_BYTES = 64 };

/* Like memset and memcpy, but with non-temporal stores where the processor has them. A line may
 * still stay in a cache, so flush afterwards. */
void cache_lines_fill(unsigned char *to, unsigned char byte, size_t size);
void cache_lines_copy(unsigned char *to, const unsigned char *from, size_t size);

/* Flushes the range from the caches of every core. Does nothing unless cache_lines_can_flush. */
void cache_lines_flush(const unsigned char *start, size_t size);
extern const bool cache_lines_can_flush;
