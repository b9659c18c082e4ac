// Kernels that take structs, vectors and null pointers. Each doubles its input only if every value
// has arrived.
#include "portable.h"

#if !defined(__NVCC__) && !defined(__CUDACC_RTC__) && !defined(__OPENCL_VERSION__)
typedef struct {
    __attribute__((aligned(16))) float x;
    float y, z, w;
} float4;
typedef struct {
    __attribute__((aligned(8))) int x;
    int y;
} int2;
typedef struct {
    double x, y, z;
} double3;
#endif

struct range {
    short first;
    long last;
};

struct settings {
    char tag;
    float4 weights;
    struct range range;
    int n;
};

KERNEL by_struct(input in, output out, struct settings s) {
    if (s.tag == 7 && s.weights.w == 4 && s.range.first == -3 && s.range.last == 1L << 40)
        FOR_ITEMS(i, s.n)
            out[i] = s.weights.y * in[i];
}

KERNEL by_vectors(input in, output out, float4 a, int2 b, double3 c, int n) {
    if (a.x == 1 && a.w == 4 && b.x == -5 && b.y == 6 && c.x == 0.1 && c.z == 1e300)
        FOR_ITEMS(i, n)
            out[i] = a.y * in[i];
}

KERNEL with_bias(input in, input bias, output out, int n) {
    FOR_ITEMS(i, n)
        out[i] = 2 * in[i] + (bias ? bias[i] : 0);
}

KERNEL needs_bias(input in, input bias, output out, int n) {
    FOR_ITEMS(i, n)
        out[i] = bias ? 2 * in[i] : 0;
}
