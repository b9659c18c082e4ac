// The last two steps, for which the experiment tries several values of BLOCK and LOADS.
#include "shuffles.cu"

// This thread's share of the elements, four at a time.
__device__ float gather(const float *in, int n) {
    const float4 *quads = reinterpret_cast<const float4 *>(in);
    const float4 none = make_float4(NEUTRAL, NEUTRAL, NEUTRAL, NEUTRAL);
    float own = LOAD(in, n / 4 * 4 + blockIdx.x * BLOCK + threadIdx.x, n); // those left over
    int stride = gridDim.x * LOADS * BLOCK;
    for (int i = blockIdx.x * LOADS * BLOCK + threadIdx.x; i < n / 4; i += stride) {
        float4 loaded[LOADS];
        for (int k = 0; k < LOADS; k++)
            loaded[k] = i + k * BLOCK < n / 4 ? __ldg(&quads[i + k * BLOCK]) : none;
        for (float4 quad : loaded)
            own = OP(own, OP(OP(quad.x, quad.y), OP(quad.z, quad.w)));
    }
    return own;
}

// 9. Loads of 16 bytes, and LOADS of them under way at once, to keep the memory busy.
__global__ void vectors(const float *in, float *out, int n) {
    float own = reduce_block(gather(in, n));
    if (threadIdx.x == 0)
        out[blockIdx.x] = own;
}

// 10. No second launch: the block that finishes last combines the results of all. `finished`
// counts blocks, and wraps round to 0 for the next launch.
__global__ void one_launch(const float *in, volatile float *partial, unsigned *finished, float *out,
                           int n) {
    float own = reduce_block(gather(in, n));
    bool is_last = false;
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = own;
        __threadfence(); // the result is visible before the count says so
        is_last = atomicInc(finished, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    if (!__syncthreads_or(is_last))
        return;
    own = NEUTRAL;
    for (int i = threadIdx.x; i < gridDim.x; i += BLOCK)
        own = OP(own, partial[i]);
    own = reduce_block(own);
    if (threadIdx.x == 0)
        *out = own;
}
