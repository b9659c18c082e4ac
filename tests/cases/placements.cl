float entry(KS_TABLE(table), int index) {
    return KS_READ(table, index);
}

__kernel void look_up(KS_TABLE(table), __global float *out, int n, int size) {
    KS_STAGE(table);
    int i = get_global_id(0) + get_global_size(0) * get_global_id(1);
    if (i < n)
        out[i] = entry(KS_PASS(table), size - 1 - i % size);
}

__kernel void never_staged(KS_TABLE(table), __global float *out, int n, int size) {
    int i = get_global_id(0);
    if (i < n)
        out[i] = KS_READ(table, size - 1 - i % size);
}
