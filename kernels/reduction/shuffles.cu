// After the classic steps: what GPUs have gained since.
#include "operation.h"

__device__ float reduce_warp(float own) {
    for (int half = 16; half >= 1; half /= 2)
        own = OP(own, __shfl_down_sync(~0u, own, half));
    return own;
}

// The result is the first thread's.
__device__ float reduce_block(float own) {
    __shared__ float of_warp[BLOCK / 32];
    int t = threadIdx.x;
    own = reduce_warp(own);
    if (t % 32 == 0)
        of_warp[t / 32] = own;
    __syncthreads();
    return t < 32 ? reduce_warp(LOAD(of_warp, t, BLOCK / 32)) : own;
}

// 8. Threads of a warp read each other's registers. That leaves one barrier.
__global__ void shuffles(const float *in, float *out, int n) {
    float own = NEUTRAL;
    for (int i = blockIdx.x * 2 * BLOCK + threadIdx.x; i < n; i += gridDim.x * 2 * BLOCK)
        own = OP(own, OP(in[i], LOAD(in, i + BLOCK, n)));
    own = reduce_block(own);
    if (threadIdx.x == 0)
        out[blockIdx.x] = own;
}
