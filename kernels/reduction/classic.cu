// The seven steps that Mark Harris made classic. Each block reduces its part of `in` to one element
// of `out`, and the kernel is launched again on those until one is left.
#include "operation.h"

// 1. Neighbours combine, then neighbouring pairs, and so on. The threads at work are spread over
// all the warps, so every warp runs every level.
__global__ void divergent(const float *in, float *out, int n) {
    __shared__ float part[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    part[t] = LOAD(in, i, n);
    __syncthreads();
    for (int gap = 1; gap < blockDim.x; gap *= 2) {
        if (t % (2 * gap) == 0)
            part[t] = OP(part[t], part[t + gap]);
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = part[0];
}

// 2. The first threads do the work, so whole warps drop out. But their addresses are now far
// apart, and collide in the banks of shared memory.
__global__ void strided(const float *in, float *out, int n) {
    __shared__ float part[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    part[t] = LOAD(in, i, n);
    __syncthreads();
    for (int gap = 1; gap < blockDim.x; gap *= 2) {
        int at = 2 * gap * t;
        if (at < blockDim.x)
            part[at] = OP(part[at], part[at + gap]);
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = part[0];
}

// Folds the upper half of `count` elements onto the lower, until `left` remain.
__device__ void fold(float *part, int count, int left) {
    int t = threadIdx.x;
    __syncthreads();
    for (int half = count / 2; half >= left; half /= 2) {
        if (t < half)
            part[t] = OP(part[t], part[t + half]);
        __syncthreads();
    }
}

// 3. Neighbouring threads read neighbouring elements, so no two share a bank.
__global__ void sequential(const float *in, float *out, int n) {
    __shared__ float part[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    part[t] = LOAD(in, i, n);
    fold(part, blockDim.x, 1);
    if (t == 0)
        out[blockIdx.x] = part[0];
}

// 4. Half the threads did nothing but load. Now each combines two elements as it loads them.
__global__ void add_on_load(const float *in, float *out, int n) {
    __shared__ float part[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * 2 * blockDim.x + t;
    part[t] = OP(LOAD(in, i, n), LOAD(in, i + blockDim.x, n));
    fold(part, blockDim.x, 1);
    if (t == 0)
        out[blockIdx.x] = part[0];
}

// The first warp folds the last 64 elements alone. The original trusted a warp to run in lockstep,
// which it need not since Volta: hence __syncwarp.
__device__ void fold_in_warp(float *part) {
    int t = threadIdx.x;
    if (t >= 32)
        return;
    for (int half = 32; half >= 1; half /= 2) {
        if (t < half)
            part[t] = OP(part[t], part[t + half]);
        __syncwarp();
    }
}

// 5. The last six levels need no barrier for the whole block.
__global__ void last_warp(const float *in, float *out, int n) {
    __shared__ float part[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * 2 * blockDim.x + t;
    part[t] = OP(LOAD(in, i, n), LOAD(in, i + blockDim.x, n));
    fold(part, blockDim.x, 64);
    fold_in_warp(part);
    if (t == 0)
        out[blockIdx.x] = part[0];
}

// 6. The block size is a constant, so the compiler unrolls every level.
__global__ void unrolled(const float *in, float *out, int n) {
    __shared__ float part[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * 2 * BLOCK + t;
    part[t] = OP(LOAD(in, i, n), LOAD(in, i + BLOCK, n));
    fold(part, BLOCK, 64);
    fold_in_warp(part);
    if (t == 0)
        out[blockIdx.x] = part[0];
}

// 7. Only as many blocks as fill the device. Each thread combines many elements in a register, so
// the cost of the tree no longer grows with the image.
__global__ void many_per_thread(const float *in, float *out, int n) {
    __shared__ float part[BLOCK];
    int t = threadIdx.x;
    float own = NEUTRAL;
    for (int i = blockIdx.x * 2 * BLOCK + t; i < n; i += gridDim.x * 2 * BLOCK)
        own = OP(own, OP(in[i], LOAD(in, i + BLOCK, n)));
    part[t] = own;
    fold(part, BLOCK, 64);
    fold_in_warp(part);
    if (t == 0)
        out[blockIdx.x] = part[0];
}
