// The product, left to cuBLAS. It takes matrices column by column, so it computes c' = b * a'.
#include <cublas_v2.h>
#include <cuda_bf16.h>

extern "C" void matmul(cudaStream_t stream, const __nv_bfloat16 *a, const __nv_bfloat16 *b,
                       __nv_bfloat16 *c, int m, int n, int k) {
    static cublasHandle_t handle;
    if (!handle)
        cublasCreate(&handle);
    const float one = 1, zero = 0;
    cublasSetStream(handle, stream);
    cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, n, m, k, &one, b, CUDA_R_16BF, k, a, CUDA_R_16BF,
                 k, &zero, c, CUDA_R_16BF, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}
