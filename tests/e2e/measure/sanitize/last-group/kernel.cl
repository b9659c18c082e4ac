// The last work-group to finish adds up the sums of all.
__kernel void last(__global const float *x, volatile __global float *part,
                   volatile __global int *count, __global float *y) {
    __local int is_last;
    int g = get_group_id(0), n = get_num_groups(0);
    if (get_local_id(0) == 0) {
        float s = 0;
        for (int i = 0; i < 64; i++)
            s += x[g * 64 + i];
        part[g] = s;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        is_last = atomic_inc(count) == n - 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (is_last && get_local_id(0) == 0) {
        float s = 0;
        for (int i = 0; i < n; i++)
            s += part[i];
        *y = s;
        atomic_xchg(count, 0);
    }
}
