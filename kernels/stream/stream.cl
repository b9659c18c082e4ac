// stream.cu in OpenCL, where pairs have arithmetic of their own.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void copy(__global const double2 *a, __global double2 *c, int pairs) {
    int i = get_global_id(0);
    if (i < pairs)
        c[i] = a[i];
}

__kernel void mul(__global const double2 *a, __global double2 *c, double scale, int pairs) {
    int i = get_global_id(0);
    if (i < pairs)
        c[i] = scale * a[i];
}

__kernel void add(__global const double2 *a, __global const double2 *b, __global double2 *c,
                  int pairs) {
    int i = get_global_id(0);
    if (i < pairs)
        c[i] = a[i] + b[i];
}

__kernel void triad(__global const double2 *a, __global const double2 *b, __global double2 *c,
                    double scale, int pairs) {
    int i = get_global_id(0);
    if (i < pairs)
        c[i] = a[i] + scale * b[i];
}

__kernel void dot_product(__global const double2 *a, __global const double2 *b,
                          __global double *sums, int pairs, int part) {
    __local double partial[1024];
    int group = get_group_id(0), item = get_local_id(0), size = get_local_size(0);
    int end = min(pairs, (group + 1) * part);
    double sum = 0;
    for (int i = group * part + item; i < end; i += size)
        sum += dot(a[i], b[i]);
    partial[item] = sum;
    for (int active = size / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < active)
            partial[item] += partial[item + active];
    }
    if (item == 0)
        sums[group] = partial[0];
}
