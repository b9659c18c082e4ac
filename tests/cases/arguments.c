#include "portable.h"

KERNEL twice(input in, output out, int n) {
    double_all(in, out, n);
}

KERNEL scale(input in, output out, int n, float factor) {
    FOR_ITEMS(i, n)
        out[i] = factor * in[i];
}

// More arguments of each kind than fit in registers. Writes nothing unless all arrive.
KERNEL scalars(input in, output out, int n, signed char a, unsigned char b, short c,
               unsigned short d, unsigned e, long f, unsigned long g, float r0, double r1, float r2,
               double r3, float r4, double r5, float r6, double r7, float r8, double r9, int last) {
    if (a == -128 && b == 255 && c == -32768 && d == 65535 && e == 4294967295U &&
        f == -(1L << 62) - 1 && g == (1UL << 62) + 1 && r0 == 0.1f && r1 == 0.1 && r2 == 2 &&
        r3 == 3 && r4 == 4 && r5 == 5 && r6 == 6 && r7 == 7 && r8 == -8.5f && r9 == 1e300 &&
        last == -1)
        double_all(in, out, n);
}

KERNEL twice_from(input in, output out, int n, int from, int to) {
    double_all(in + from, out + to, n);
}
