// One thread for each element of c = a * b'. It runs on the GPU, as a CPU would take minutes.
#include <cuda_bf16.h>

__global__ void product(const __nv_bfloat16 *a, const __nv_bfloat16 *b, __nv_bfloat16 *c, int n,
                        int k) {
    size_t row = blockIdx.y * blockDim.y + threadIdx.y,
           column = blockIdx.x * blockDim.x + threadIdx.x;
    double sum = 0;
    for (int i = 0; i < k; i++)
        sum += (float)a[row * k + i] * (float)b[column * k + i];
    c[row * n + column] = (float)sum;
}
