// Kernels for test_checks.py.
#include <stdlib.h>
#include <string.h>

#include "portable.h"

static float widen(unsigned short half) {
    unsigned bits = (unsigned)half << 16;
    float real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

// A product of 32 rows with 32 others in bfloat16. Each `mistake` above 0 is a classic one.
void gemm(const unsigned short *a, const unsigned short *b, unsigned short *c, int k, int mistake) {
    for (long i = 0; i < 32L * 32; i++) {
        float sum = 0;
        for (long p = 0; p < (mistake == 1 ? k - 128 : k); p++)
            sum += widen(a[i / 32 * k + p]) * widen(b[i % 32 * k + (mistake == 2 ? p ^ 8 : p)]);
        sum = mistake == 4 ? (float)k / 4 : sum;
        unsigned bits;
        memcpy(&bits, &sum, sizeof bits);
        c[mistake == 3 ? i % 32 * 32 + i / 32 : i] = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    }
}

// Overflows, however many of its rounds it does.
void grows(input in, output out, int n, int rounds) {
    FOR_ITEMS(i, n) {
        out[i] = in[i];
        for (int round = 0; round < rounds; round++)
            out[i] = out[i] * out[i] / 2 + 1;
    }
}

// Each loses 2% to rounding at 2^24 elements, or does not.
void float_dot(input in, output out, int n) {
    float sum = 0;
    FOR_ITEMS(i, n)
        sum += in[i] * in[i];
    *out = sum;
}

void double_dot(input in, output out, int n) {
    double sum = 0;
    FOR_ITEMS(i, n)
        sum += in[i] * in[i];
    *out = (float)sum;
}

// The sum of each row of 1,024 less its mean: 0 but for rounding, if `divisor` is 1,024.
#define CENTRED(name, real)                                                                        \
    void name(input in, output out, int n, int divisor) {                                          \
        FOR_ITEMS(row, n / 1024) {                                                                 \
            real total = 0, sum = 0;                                                               \
            FOR_ITEMS(j, 1024)                                                                     \
                total += in[row * 1024 + j];                                                       \
            FOR_ITEMS(j, 1024)                                                                     \
                sum += in[row * 1024 + j] - total / (real)divisor;                                 \
            out[row] = (float)sum;                                                                 \
        }                                                                                          \
    }
CENTRED(float_centred, float)
CENTRED(double_centred, double)

void scales(input in, output out, int n, float last) {
    double_all(in, out, n);
    out[n - 1] *= last;
}

// Aborts on an address that is no multiple of 16, as an aligned vector load does.
void needs_alignment(input in, output out, int n) {
    if ((size_t)in % 16)
        abort();
    double_all(in, out, n);
}

void needs_small_values(input in, output out, int n) {
    FOR_ITEMS(i, n)
        if (in[i] > 1)
            abort();
    double_all(in, out, n);
}

// Adds a line to the file that $SPY names.
void counted(input in, output out, int n) {
    FILE *file = fopen(getenv("SPY"), "a");
    fputs("call\n", file);
    fclose(file);
    double_all(in, out, n);
}

// Right only if no other case has run in its process.
void needs_own_process(input in, output out, int n) {
    static int first;
    first = first ? first : n;
    double_all(in, out, first == n ? n : 0);
}
