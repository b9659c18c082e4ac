// One work item for each element. The last group may reach past n, hence the test.
__kernel void multiply(__global const float *a, __global const float *b, __global float *c, int n) {
    int i = get_global_id(0);
    if (i < n)
        c[i] = a[i] * b[i];
}
