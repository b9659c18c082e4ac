// out = wa * a + wb * b + wc * c, in five launches, three or one.

// Five: each matrix is scaled by a launch of its own, and two more add them up.
__kernel void scale(__global const float *in, float weight, __global float *out, int n) {
    int i = get_global_id(0);
    if (i < n)
        out[i] = weight * in[i];
}

__kernel void add(__global const float *in, __global float *out, int n) {
    int i = get_global_id(0);
    if (i < n)
        out[i] += in[i];
}

// Three: one launch scales all the matrices. As many bytes move as before.
__kernel void scale_all(__global const float *a, __global const float *b, __global const float *c,
                        float wa, float wb, float wc, __global float *scaled_a,
                        __global float *scaled_b, __global float *scaled_c, int n) {
    int i = get_global_id(0);
    if (i < n) {
        float x = a[i], y = b[i], z = c[i];
        scaled_a[i] = wa * x;
        scaled_b[i] = wb * y;
        scaled_c[i] = wc * z;
    }
}

// One: the products stay in registers, so four matrices cross the memory bus instead of twelve.
__kernel void blend(__global const float *a, __global const float *b, __global const float *c,
                    float wa, float wb, float wc, __global float *out, int n) {
    int i = get_global_id(0);
    if (i < n)
        out[i] = wa * a[i] + wb * b[i] + wc * c[i];
}
