__global__ void right(const float *x, float *y) {
    volatile __shared__ float lead;
    int i = (blockIdx.x * blockDim.x + threadIdx.x);
    if (threadIdx.x == 0)
        lead = x[i];
    __syncthreads();
    y[i] = x[i] * lead;
}
// No barrier between one thread's write and the others' reads.
__global__ void faulty(const float *x, float *y) {
    volatile __shared__ float lead;
    int i = (blockIdx.x * blockDim.x + threadIdx.x);
    if (threadIdx.x == 0)
        lead = x[i];
    y[i] = x[i] * lead;
}
