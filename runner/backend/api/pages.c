#include "backend/api/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/units.h"

/* Wider than a page, so that a stride of a few rows still lands in it. */
enum { FENCE_BYTES = 1 << 20 };

static size_t whole_pages(const struct memory *memory) {
    return round_up(memory_extent(memory), (size_t)sysconf(_SC_PAGESIZE));
}

bool pages_map(struct memory *memory, size_t size, struct failure *failure) {
    *memory =
        (struct memory){FRONT_GUARD_BYTES, size, round_up(size, BUFFER_ALIGNMENT) - size, NULL};
    size_t usable = whole_pages(memory), all = usable + 2 * (size_t)FENCE_BYTES;
    unsigned char *start = mmap(NULL, all, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start != MAP_FAILED && mprotect(start + FENCE_BYTES, usable, PROT_READ | PROT_WRITE) == 0) {
        memory->host = start + FENCE_BYTES + usable - memory_extent(memory);
        return true;
    }
    if (start != MAP_FAILED)
        munmap(start, all);
    return failure_set(failure, STATUS_INVALID, "there is no room for %s in host memory",
                       units_bytes((double)size).text);
}

void *pages_start(const struct memory *memory, size_t *size) {
    *size = whole_pages(memory);
    return memory->host + memory_extent(memory) - *size;
}

void pages_unmap(struct memory *memory) {
    if (!memory->host)
        return;
    size_t size;
    unsigned char *start = pages_start(memory, &size);
    munmap(start - FENCE_BYTES, size + 2 * (size_t)FENCE_BYTES);
    memory->host = NULL;
}
