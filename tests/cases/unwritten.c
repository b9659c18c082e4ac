#include "portable.h"

KERNEL skips(input in, output out, int n, int skipped) {
    FOR_ITEMS(i, n)
        if (i != skipped)
            out[i] = 2 * in[i];
}

// Byte i of the output is i % 256, so whatever the poison is, it is the right value somewhere.
KERNEL count_bytes(GLOBAL unsigned char *out, int n, int skipped) {
    FOR_ITEMS(i, n)
        if (i != skipped)
            out[i] = (unsigned char)i;
}

// For elements of any `width`, in bytes.
KERNEL zeroes(GLOBAL unsigned char *out, int n, int width, int skipped) {
    FOR_ITEMS(i, n)
        for (int byte = 0; byte < width && i != skipped; byte++)
            out[i * width + byte] = 0;
}

KERNEL two_outputs(input in, output out, output more, int n, int both) {
    double_all(in, out, n);
    if (both)
        double_all(in, more, n);
}

KERNEL in_place(output values, int n) {
    double_all(values, values, n);
}
