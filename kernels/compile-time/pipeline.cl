// pipeline.cu in OpenCL.
#include "stages.h"

__kernel void pipeline(__global const uint *in, __global uint *out, int n) {
    int i = get_global_id(0);
    if (i >= n)
        return;
    uint x = in[i];
    PIPELINE
    out[i] = x;
}
