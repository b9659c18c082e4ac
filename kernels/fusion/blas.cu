// The addition, left to cuBLAS. Its handle is made in the first launch, which is not timed.
#include <cublas_v2.h>

extern "C" void saxpy(cudaStream_t stream, const float *in, float *out, int n) {
    static cublasHandle_t handle;
    if (!handle)
        cublasCreate(&handle);
    const float one = 1;
    cublasSetStream(handle, stream);
    cublasSaxpy(handle, n, &one, in, 1, out, 1);
}
