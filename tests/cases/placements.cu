__device__ float entry(KS_TABLE(table), int index) {
    return KS_READ(table, index);
}

__global__ void look_up(KS_TABLE(table), float *out, int n, int size) {
    KS_STAGE(table);
    int i = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = entry(KS_PASS(table), size - 1 - i % size);
}

__global__ void never_staged(KS_TABLE(table), float *out, int n, int size) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = KS_READ(table, size - 1 - i % size);
}
