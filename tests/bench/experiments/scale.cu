// Each thread doubles U elements, a block apart.
#ifndef BLOCK
#define BLOCK blockDim.x
#endif

__global__ void scale(const float *a, float *b, int n) {
    int first = blockIdx.x * BLOCK * U + threadIdx.x;
#pragma unroll
    for (int u = 0; u < U; u++) {
        int j = first + u * BLOCK;
        if (j < n)
            b[j] = 2 * a[j];
    }
}
