// Each thread touches pages that are new to the process.
#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

void faulting(float *out, int pages) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), size = (size_t)pages * page;
#pragma omp parallel
    {
        char *fresh = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        for (size_t at = 0; at < size; at += page)
            fresh[at] = 1;
        munmap(fresh, size);
    }
    *out = 1;
}
