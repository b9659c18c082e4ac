// Each work item doubles U elements, a work group apart.
#ifndef BLOCK
#define BLOCK get_local_size(0)
#endif

__kernel void scale(__global const float *a, __global float *b, int n) {
    int first = get_group_id(0) * BLOCK * U + get_local_id(0);
#pragma unroll
    for (int u = 0; u < U; u++) {
        int j = first + u * BLOCK;
        if (j < n)
            b[j] = 2 * a[j];
    }
}
