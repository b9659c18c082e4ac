#include "portable.h"

KERNEL stray_write(input in, output out, int n, GLOBAL char *target, long offset) {
    double_all(in, out, n);
    if (FIRST == 0)
        target[offset] = 0;
}

KERNEL stray_read(input in, output out, int n) {
    FOR_ITEMS(i, n)
        out[i] = 2 * in[i] + (in[i + 1] == 12345 ? 1.0f : 0.0f);
}

// With one element too many, this carries the bytes behind one buffer to behind the other.
KERNEL copy(input in, output out, int n) {
    FOR_ITEMS(i, n)
        out[i] = in[i];
}

// With one element too many, this changes nothing if the bytes behind are a NaN or a huge number.
KERNEL increment(output values, int n) {
    FOR_ITEMS(i, n)
        values[i] += 1;
}
