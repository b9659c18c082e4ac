__global__ void coordinates(int *out, int width, int height, int depth) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y,
        z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < width && y < height && z < depth)
        out[(z * height + y) * width + x] = x + 1000 * y + 1000000 * z;
}

// Each block of 64 passes its values through the far end of its shared memory.
__device__ void exchange(int *out, int *end) {
    end[-1 - (int)threadIdx.x] = blockIdx.x * 64 + 63 - threadIdx.x;
    __syncthreads();
    out[blockIdx.x * 64 + threadIdx.x] = end[(int)threadIdx.x - 64];
}

__global__ void dynamic_shared(int *out, int count) {
    extern __shared__ int staged[];
    exchange(out, staged + count);
}

#ifdef STATIC_COUNT
__global__ void static_shared(int *out) {
    __shared__ int staged[STATIC_COUNT];
    exchange(out, staged + STATIC_COUNT);
}
#endif

__global__ void __launch_bounds__(64) bounded(int *out) {
    out[blockIdx.x * blockDim.x + threadIdx.x] = blockIdx.x * blockDim.x + threadIdx.x;
}
