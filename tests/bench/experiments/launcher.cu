#include "copy.cu"

void launch(cudaStream_t stream, const float4 *a, float4 *b, int n) {
    copy<<<n / 4 / 256, 256, 0, stream>>>(a, b, n);
}
