// out = wa * a + wb * b + wc * c, in five launches, three or one.

// Five: each matrix is scaled by a launch of its own, and two more add them up.
__global__ void scale(const float *in, float weight, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = weight * in[i];
}

__global__ void add(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] += in[i];
}

// Three: one launch scales all the matrices. As many bytes move as before.
__global__ void scale_all(const float *a, const float *b, const float *c, float wa, float wb,
                          float wc, float *scaled_a, float *scaled_b, float *scaled_c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float x = a[i], y = b[i], z = c[i];
        scaled_a[i] = wa * x;
        scaled_b[i] = wb * y;
        scaled_c[i] = wc * z;
    }
}

// One: the products stay in registers, so four matrices cross the memory bus instead of twelve.
__global__ void blend(const float *a, const float *b, const float *c, float wa, float wb, float wc,
                      float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = wa * a[i] + wb * b[i] + wc * c[i];
}
