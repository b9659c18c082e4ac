// The steps of classic.cu, but for the fifth: OpenCL 1.2 has no barrier for less than a group.
#include "operation.h"

// 1. Neighbours combine, then neighbouring pairs. The items at work are spread over the group.
__kernel void divergent(__global const float *in, __global float *out, int n) {
    __local float part[BLOCK];
    int t = get_local_id(0), i = get_global_id(0), size = get_local_size(0);
    part[t] = LOAD(in, i, n);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = 1; gap < size; gap *= 2) {
        if (t % (2 * gap) == 0)
            part[t] = OP(part[t], part[t + gap]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0)
        out[get_group_id(0)] = part[0];
}

// 2. The first items do the work, at addresses that collide in the banks of local memory.
__kernel void strided(__global const float *in, __global float *out, int n) {
    __local float part[BLOCK];
    int t = get_local_id(0), i = get_global_id(0), size = get_local_size(0);
    part[t] = LOAD(in, i, n);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = 1; gap < size; gap *= 2) {
        int at = 2 * gap * t;
        if (at < size)
            part[at] = OP(part[at], part[at + gap]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0)
        out[get_group_id(0)] = part[0];
}

// Folds the upper half of `count` elements onto the lower until one remains, and stores that.
void fold(__local float *part, int count, __global float *out) {
    int t = get_local_id(0);
    for (int gap = count / 2; gap >= 1; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t < gap)
            part[t] = OP(part[t], part[t + gap]);
    }
    if (t == 0)
        out[get_group_id(0)] = part[0];
}

// 3. Neighbouring items read neighbouring elements, so no two share a bank.
__kernel void sequential(__global const float *in, __global float *out, int n) {
    __local float part[BLOCK];
    int t = get_local_id(0), i = get_global_id(0), size = get_local_size(0);
    part[t] = LOAD(in, i, n);
    fold(part, size, out);
}

// 4. Each item combines two elements as it loads them.
__kernel void add_on_load(__global const float *in, __global float *out, int n) {
    __local float part[BLOCK];
    int t = get_local_id(0), size = get_local_size(0), i = get_group_id(0) * 2 * size + t;
    part[t] = OP(LOAD(in, i, n), LOAD(in, i + size, n));
    fold(part, size, out);
}

// 6. The group's size is a constant, so the compiler can unroll every level.
__kernel void unrolled(__global const float *in, __global float *out, int n) {
    __local float part[BLOCK];
    int t = get_local_id(0), i = get_group_id(0) * 2 * BLOCK + t;
    part[t] = OP(LOAD(in, i, n), LOAD(in, i + BLOCK, n));
    fold(part, BLOCK, out);
}

// 7. Only as many groups as fill the device, and each item combines many elements.
__kernel void many_per_thread(__global const float *in, __global float *out, int n) {
    __local float part[BLOCK];
    int t = get_local_id(0), stride = 2 * get_global_size(0);
    float own = NEUTRAL;
    for (int i = get_group_id(0) * 2 * BLOCK + t; i < n; i += stride)
        own = OP(own, OP(in[i], LOAD(in, i + BLOCK, n)));
    part[t] = own;
    fold(part, BLOCK, out);
}
