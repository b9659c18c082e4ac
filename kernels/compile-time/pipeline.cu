// A kernel as long as one likes: every element goes through all the stages.
#include "stages.h"

__global__ void pipeline(const unsigned *in, unsigned *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned x = in[i];
    PIPELINE
    out[i] = x;
}
