__kernel void coordinates(__global int *out, int width, int height, int depth) {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x < width && y < height && z < depth)
        out[(z * height + y) * width + x] = x + 1000 * y + 1000000 * z;
}

// Each group of 64 passes its values through the far end of its local memory.
void exchange(__global int *out, __local int *end) {
    int item = get_local_id(0);
    end[-1 - item] = get_group_id(0) * 64 + 63 - item;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = end[item - 64];
}

__kernel void dynamic_shared(__global int *out, __local int *staged, int count) {
    exchange(out, staged + count);
}

#ifdef STATIC_COUNT
__kernel void static_shared(__global int *out) {
    __local int staged[STATIC_COUNT];
    exchange(out, staged + STATIC_COUNT);
}
#endif

__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void bounded(__global int *out) {
    out[get_global_id(0)] = get_global_id(0);
}
