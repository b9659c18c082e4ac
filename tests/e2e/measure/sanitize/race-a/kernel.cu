__global__ void right(const float *x, float *y) {
    volatile __shared__ float part[64];
    int t = threadIdx.x;
    part[t] = x[blockIdx.x * 64 + t];
    __syncthreads();
    if (t < 32)
        for (int s = 32; s > 0; s /= 2) {
            if (t < s)
                part[t] += part[t + s];
            __syncwarp();
        }
    if (t == 0)
        y[blockIdx.x] = part[0];
}
// Trusts a warp to run in step, which it need not since Volta.
__global__ void faulty(const float *x, float *y) {
    volatile __shared__ float part[64];
    int t = threadIdx.x;
    part[t] = x[blockIdx.x * 64 + t];
    __syncthreads();
    if (t < 32)
        for (int s = 32; s > 0; s /= 2) {
            part[t] += part[t + s];
        }
    if (t == 0)
        y[blockIdx.x] = part[0];
}
