// Kernels that read memory of their own which they have not written, unless `lazy` is 0.
#include "portable.h"

#if defined(__CUDACC__)
#define SHARED __shared__
#define THREAD threadIdx.x
#define BARRIER __syncthreads()
#elif defined(__OPENCL_VERSION__)
#define SHARED __local
#define THREAD get_local_id(0)
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#endif

// NOLINTBEGIN(clang-analyzer-core.*): the unwritten values are the point

// A product with 0 hides any finite value, and a maximum hides NaN.
HELPER float combine(float value, float unset, int takes_maximum) {
    return takes_maximum ? (unset > value ? unset : value) : value + 0 * unset;
}

KERNEL on_the_stack(input in, output out, int n, int lazy, int takes_maximum) {
    volatile float tile[64];
    FOR_ITEMS(i, n) {
        for (int j = 0; j < 64 - lazy * 8; j++)
            tile[j] = 2 * in[i];
        out[i] = combine(tile[i % 32], tile[56 + i % 8], takes_maximum);
    }
}

#ifdef SHARED
KERNEL in_shared_memory(input in, output out, int n, int lazy, int takes_maximum) {
    volatile SHARED float tile[128];
    tile[THREAD] = 2 * in[FIRST];
    if (!lazy)
        tile[64 + THREAD] = 2 * in[FIRST];
    BARRIER;
    out[FIRST] = combine(tile[THREAD], tile[64 + THREAD], takes_maximum);
}
#else
#include <stdlib.h>

void on_the_heap(input in, output out, int n, int lazy, int takes_maximum) {
    volatile float *copy = malloc((size_t)n * sizeof *copy);
    FOR_ITEMS(i, n) {
        if (!lazy || i < n - 1)
            copy[i] = 2 * in[i];
        out[i] = combine(2 * in[i], copy[i], takes_maximum);
    }
    free((void *)copy);
}
#endif

// NOLINTEND(clang-analyzer-core.*)
