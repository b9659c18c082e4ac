#include "portable.h"

#if defined(__CUDACC__)
__constant__ float fixed[1000];
__device__ float plain[1000];
#elif defined(__OPENCL_VERSION__)
__constant float fixed[1000] = {0}, plain[1000] = {0};
#else
float fixed[1000], plain[1000];
const float read_only[1000] = {1};
#endif

KERNEL adds(output out, int n) {
    FOR_ITEMS(i, n)
        out[i] = fixed[i] + plain[i];
}
