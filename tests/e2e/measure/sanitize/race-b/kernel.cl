__kernel void right(__global const float *x, __global float *y) {
    volatile __local float lead;
    int i = get_global_id(0);
    if (get_local_id(0) == 0)
        lead = x[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    y[i] = x[i] * lead;
}
// No barrier between one thread's write and the others' reads.
__kernel void faulty(__global const float *x, __global float *y) {
    volatile __local float lead;
    int i = get_global_id(0);
    if (get_local_id(0) == 0)
        lead = x[i];
    y[i] = x[i] * lead;
}
