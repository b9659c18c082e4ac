// Host code of the kinds that a timer can miss, or deadlock on.
#include <unistd.h>

#include <cublas_v2.h>

// Doubles its input once `delay_us` have passed.
static __global__ void late(const float *in, float *out, int n, int delay_us) {
    long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    while (now - start < 1000LL * delay_us);
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        out[i] = 2 * in[i];
}

enum manner { QUEUES, WAITS_FOR_STREAM, WAITS_FOR_DEVICE, READS_BACK, OWN_STREAM, SLEEPS, CUBLAS };

extern "C" void with_stream(cudaStream_t stream, const float *in, float *out, int n, int delay_us,
                            int manner) {
    static cudaStream_t own;
    static cublasHandle_t handle;
    if (manner == OWN_STREAM && !own)
        cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking);
    if (manner == CUBLAS && !handle)
        cublasCreate(&handle);
    if (manner == SLEEPS)
        usleep(delay_us);
    late<<<1, 256, 0, manner == OWN_STREAM ? own : stream>>>(in, out, n,
                                                             manner == SLEEPS ? 0 : delay_us);
    float number = 1;
    switch (manner) {
    case WAITS_FOR_STREAM: cudaStreamSynchronize(stream); break;
    case WAITS_FOR_DEVICE: cudaDeviceSynchronize(); break;
    case READS_BACK: cudaMemcpy(&number, in, sizeof number, cudaMemcpyDeviceToHost); break;
    case CUBLAS: // twice the input, plus the input, less the input
        cublasSetStream(handle, stream);
        cublasSaxpy(handle, n, &number, in, 1, out, 1);
        cublasSnrm2(handle, n, out, 1, &number); // which waits for its result
        number = -1;
        cublasSaxpy(handle, n, &number, in, 1, out, 1);
    }
}

extern "C" void without_stream(const float *in, float *out, int n, int delay_us, int manner) {
    with_stream(nullptr, in, out, n, delay_us, manner);
}
