// After the classic steps.
#include "classic.cl"

// 9. Loads of 16 bytes, and LOADS of them under way at once, to keep the memory busy.
__kernel void vectors(__global const float *in, __global float *out, int n) {
    __local float part[BLOCK];
    __global const float4 *quads = (__global const float4 *)in;
    int t = get_local_id(0), stride = LOADS * get_global_size(0);
    float4 own = (float)NEUTRAL;
    for (int i = get_group_id(0) * LOADS * BLOCK + t; i < n / 4; i += stride) {
        float4 loaded[LOADS];
#pragma unroll
        for (int k = 0; k < LOADS; k++)
            loaded[k] = LOAD(quads, i + k * BLOCK, n / 4);
#pragma unroll
        for (int k = 0; k < LOADS; k++)
            own = OP(own, loaded[k]);
    }
    float rest = LOAD(in, n / 4 * 4 + get_global_id(0), n);
    part[t] = OP(rest, OP(OP(own.x, own.y), OP(own.z, own.w)));
    fold(part, BLOCK, out);
}
