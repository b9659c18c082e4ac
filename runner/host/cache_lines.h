/* Writing memory past the processor's caches, and taking it out of them. Each stretch must start on
 * a line, and may end anywhere. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { LINE_BYTES = 64 };

/* As memset and memcpy, but without first reading the lines that they overwrite, where the
 * processor can. Whether that leaves a line in a cache is up to the processor: flush afterwards. */
void cache_lines_fill(unsigned char *to, unsigned char byte, size_t size);
void cache_lines_copy(unsigned char *to, const unsigned char *from, size_t size);

/* Reaches the caches of every core, which one thread's reading would not. Does nothing unless
 * lines_can_flush. */
void cache_lines_flush(const unsigned char *start, size_t size);
extern const bool cache_lines_can_flush;
