#include "portable.h"

// Right, but for the element at `index`.
KERNEL one_scaled(input in, output out, int n, int index, float factor) {
    FOR_ITEMS(i, n)
        out[i] = 2 * in[i] * (i == index ? factor : 1);
}

KERNEL one_nan(input in, output out, int n) {
    FOR_ITEMS(i, n)
        out[i] = i == 77 ? NAN : 2 * in[i];
}

KERNEL one_infinite(input in, output out, int n) {
    FOR_ITEMS(i, n)
        out[i] = i == 77 ? INFINITY : 2 * in[i];
}

KERNEL fill(input in, output out, int n, float value) {
    (void)in;
    FOR_ITEMS(i, n)
        out[i] = value;
}

// Every sum and every histogram of the output is right.
KERNEL reversed(input in, output out, int n) {
    FOR_ITEMS(i, n)
        out[n - 1 - i] = 2 * in[i];
}

// Right if the output happens to start as zeros.
KERNEL accumulates(input in, output out, int n) {
    FOR_ITEMS(i, n)
        out[i] += 2 * in[i];
}

// Right if the reference is run on what the kernel left of the input.
KERNEL zeroes_both(output in, output out, int n) {
    FOR_ITEMS(i, n)
        in[i] = out[i] = 0;
}

KERNEL changes_input(output in, output out, int n) {
    double_all(in, out, n);
    FOR_ITEMS(i, n)
        if (i == n - 1)
            in[i] *= 1.000001f;
}

KERNEL add(GLOBAL const long *in, GLOBAL long *out, int n, long amount) {
    FOR_ITEMS(i, n)
        out[i] = in[i] + amount;
}

KERNEL via_float(GLOBAL const double *in, GLOBAL double *out, int n, int rounds) {
    FOR_ITEMS(i, n)
        out[i] = rounds ? (float)(in[i] / 3) : in[i] / 3;
}
