// One block, whose accesses are STRIDE floats apart in global memory and in shared memory.
__global__ void strided(const float *in, float *out) {
    __shared__ float tile[32 * STRIDE];
    tile[threadIdx.x * STRIDE] = in[threadIdx.x * STRIDE];
    __syncthreads();
    out[threadIdx.x * STRIDE] = tile[(31 - threadIdx.x) * STRIDE];
}

// Keeps VALUES floats alive in each thread, of which BLOCKS blocks of 256 must fit at once.
__global__ void __launch_bounds__(256, BLOCKS) hungry(const float *in, float *out, int steps) {
    float values[VALUES], sum = 0;
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        values[i] = in[i + threadIdx.x];
    for (int step = 0; step < steps; step++)
#pragma unroll
        for (int i = 0; i < VALUES; i++)
            values[i] *= values[(i + 1) % VALUES];
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        sum += values[i];
    out[threadIdx.x] = sum;
}
