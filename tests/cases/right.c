#include "portable.h"

KERNEL stencil(input in, output out, int n, int fills_halo) {
    FOR_ITEMS(i, n)
        if (i > 0 && i < n - 1)
            out[i] = in[i - 1] + in[i] + in[i + 1];
        else if (fills_halo)
            out[i] = -1;
}

KERNEL in_place(input in, output out, int n) {
    FOR_ITEMS(i, n)
        out[i] = 3 * out[i] + in[i];
}

KERNEL histogram(GLOBAL const int *in, GLOBAL int *bins, int n) {
    FOR_ITEMS(i, n)
        ATOMIC_ADD(&bins[in[i] % 16], 1);
}

// Right only if the scratch buffer is as its `init` says at every launch.
KERNEL consumes_scratch(input in, output out, int n, output scratch) {
    FOR_ITEMS(i, n) {
        out[i] = scratch[i] * in[i];
        scratch[i] = NAN;
    }
}

KERNEL specials(input in, output out, int n) {
    FOR_ITEMS(i, n)
        out[i] = i % 4 == 0 ? NAN : i % 4 == 1 ? INFINITY : i % 4 == 2 ? -INFINITY : in[i];
}

// The sign of a NaN or a zero is not part of the result.
KERNEL specials_signed(input in, output out, int n, float sign) {
    FOR_ITEMS(i, n)
        out[i] = i % 3 == 0 ? (sign < 0 ? -NAN : NAN) : i % 3 == 1 ? sign * 0.0f : in[i];
}

KERNEL every_value(GLOBAL unsigned short *out, int n) {
    FOR_ITEMS(i, n)
        out[i] = (unsigned short)i;
}

KERNEL rewrites_input(GLOBAL volatile float *in, output out, int n) {
    FOR_ITEMS(i, n) {
        float value = in[i];
        in[i] = value;
        out[i] = 2 * value;
    }
}

KERNEL float_sum(input in, output out, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += in[i];
    out[0] = sum;
}

KERNEL double_sum(input in, output out, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += in[i];
    out[0] = (float)sum;
}

// Some results are near zero, where the relative error has no bound.
KERNEL cancels(input in, output out, int n) {
    FOR_ITEMS(i, n)
        out[i] = in[i] * in[i] - 0.25f;
}

KERNEL cancels_exactly(input in, output out, int n) {
    FOR_ITEMS(i, n)
        out[i] = (float)((double)in[i] * in[i] - 0.25);
}

KERNEL prints(input in, output out, int n) {
    FOR_ITEMS(i, n)
        printf("chatter from a kernel, item %d\n", (int)i);
    double_all(in, out, n);
}
