// The product, left to cuBLAS, whose default mode keeps single precision and so leaves the tensor
// cores idle. It takes matrices column by column, which transposes all three: c' = b' * a'.
#include <cublas_v2.h>

extern "C" void gemm(cudaStream_t stream, const float *a, const float *b, float *c, int m, int n,
                     int k) {
    static cublasHandle_t handle;
    if (!handle)
        cublasCreate(&handle);
    const float one = 1, zero = 0;
    cublasSetStream(handle, stream);
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n);
}
