// A kernel and its reference in one file, as a benchmark program has them.
#include <cuda_runtime.h>

void twice_on_host(const float *in, float *out, int n) {
    for (int i = 0; i < n; i++)
        out[i] = 2 * in[i];
}

__global__ void scale(const float *in, float *out, int n, float factor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = factor * in[i];
}
