kernel void scale(global const float *x, global float *y, int n) {
    if (get_global_id(0) < n)
        y[get_global_id(0)] = 2 * x[get_global_id(0)];
}
