#include "backend/api/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/units.h"

/* Wider than a page, so that a stride of a few rows still lands in it. */
enum { FENCE_BYTES = 1 << 20 };

static size_t whole_pages(const struct memory *memory) {
    size_t page = memory->page_bytes ? memory->page_bytes : (size_t)sysconf(_SC_PAGESIZE);
    return round_up(memory_extent(memory), page);
}

bool pages_map_aligned(struct memory *memory, size_t size, size_t page_bytes,
                       struct failure *failure) {
    *memory = (struct memory){FRONT_GUARD_BYTES, size, round_up(size, BUFFER_ALIGNMENT) - size,
                              .page_bytes = page_bytes};
    size_t usable = whole_pages(memory), kept = usable + 2 * (size_t)FENCE_BYTES;
    unsigned char *start =
        mmap(NULL, kept + page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start != MAP_FAILED && page_bytes) {
        size_t before = -((uintptr_t)start + FENCE_BYTES) % page_bytes;
        munmap(start, before);
        start += before;
        munmap(start + kept, page_bytes - before);
    }
    if (start != MAP_FAILED && mprotect(start + FENCE_BYTES, usable, PROT_READ | PROT_WRITE) == 0) {
        memory->host = start + FENCE_BYTES + usable - memory_extent(memory);
        return true;
    }
    if (start != MAP_FAILED)
        munmap(start, kept);
    return failure_set(failure, STATUS_INVALID, "there is no room for %s in host memory",
                       units_bytes((double)size).text);
}

bool pages_map(struct memory *memory, size_t size, struct failure *failure) {
    return pages_map_aligned(memory, size, 0, failure);
}

void *pages_start(const struct memory *memory, size_t *size) {
    *size = whole_pages(memory);
    return memory->host + memory_extent(memory) - *size;
}

void pages_prefer_huge(const struct memory *memory) {
    size_t size;
    void *start = pages_start(memory, &size);
    madvise(start, size, MADV_HUGEPAGE);
}

void pages_unmap(struct memory *memory) {
    if (!memory->host)
        return;
    size_t size;
    unsigned char *start = pages_start(memory, &size);
    munmap(start - FENCE_BYTES, size + 2 * (size_t)FENCE_BYTES);
    memory->host = NULL;
}
