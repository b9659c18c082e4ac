__global__ void copy(const float4 *a, float4 *b, int n) {
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    if (j < n / 4)
        b[j] = a[j];
}
