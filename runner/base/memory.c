#include "base/memory.h"

#include <malloc.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum { FIRST_BLOCK_BYTES = 4096, MAX_BLOCK_BYTES = 1 << 20 };

struct arena_block {
    struct arena_block *next;
    size_t used, size;
    alignas(max_align_t) char bytes[];
};

static _Noreturn void out_of_memory(void) {
    fputs("ksweep: error: out of memory\n", stderr);
    _Exit(EXIT_NOTHING_MEASURED);
}

static size_t product(size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > (size_t)-1 / 2)
        out_of_memory();
    return bytes ? bytes : 1;
}

void *memory_new(size_t count, size_t size) {
    void *memory = calloc(1, product(count, size));
    if (!memory)
        out_of_memory();
    return memory;
}

void *memory_new_aligned(size_t alignment, size_t size) {
    void *memory = NULL;
    if (posix_memalign(&memory, alignment, size) != 0)
        out_of_memory();
    return memset(memory, 0, size);
}

void *memory_resize(void *memory, size_t count, size_t size) {
    memory = realloc(memory, product(count, size));
    if (!memory)
        out_of_memory();
    return memory;
}

/* Unless the mmap threshold is fixed, glibc raises it, and then keeps large freed blocks. */
void memory_give_back(void) {
    malloc_trim(0);
    mallopt(M_MMAP_THRESHOLD, MAX_BLOCK_BYTES / 4);
}

/* AddressSanitizer guards only the ends of a block, so each allocation then gets its own block. */
#ifdef __SANITIZE_ADDRESS__
enum { SHARES_BLOCKS = false, ALIGNMENT = 1 };
#else
enum { SHARES_BLOCKS = true, ALIGNMENT = alignof(max_align_t) };
#endif

void *arena_new(struct arena *arena, size_t count, size_t size) {
    size_t bytes = (product(count, size) + ALIGNMENT - 1) & -(size_t)ALIGNMENT;
    struct arena_block *block = arena->blocks;
    if (!block || block->size - block->used < bytes) {
        size_t room = block ? block->size * 2 : FIRST_BLOCK_BYTES;
        room = room < MAX_BLOCK_BYTES ? room : MAX_BLOCK_BYTES;
        room = SHARES_BLOCKS && room > bytes ? room : bytes;
        block = memory_new(1, sizeof *block + room);
        block->next = arena->blocks;
        block->size = room;
        arena->blocks = block;
    }
    block->used += bytes;
    return block->bytes + block->used - bytes;
}

char *arena_copy(struct arena *arena, const void *bytes, size_t size) {
    char *copy = arena_new(arena, size + 1, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(struct arena *arena, const char *string) {
    return arena_copy(arena, string, strlen(string));
}

char *arena_vformat(struct arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *string = arena_new(arena, size, 1);
    vsnprintf(string, size, format, again);
    va_end(again);
    return string;
}

char *arena_format(struct arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return string;
}

void arena_release(struct arena *arena) {
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
}

void *list_reserve(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size) {
    if (items && count < *capacity)
        return items;
    *capacity = count ? count * 2 : 2;
    if (!arena)
        return memory_resize(items, *capacity, size);
    void *larger = arena_new(arena, *capacity, size);
    return items ? memcpy(larger, items, count * size) : larger;
}
