#include "portable.h"

typedef GLOBAL unsigned char *bytes;

// Both fp8 types keep their sign in the top bit. The last element moves by `steps` of its type.
KERNEL negate(bytes in, bytes out, int n, int steps) {
    FOR_ITEMS(i, n)
        out[i] = (unsigned char)((in[i] ^ 0x80) + (i == n - 1 ? steps : 0));
}

KERNEL invert(bytes in, bytes out, int n, int truth) {
    FOR_ITEMS(i, n)
        out[i] = (unsigned char)(in[i] ? 0 : truth);
}

// Divides by 3. With `rounds`, it multiplies by a rounded third, and reverses the order.
KERNEL third(input in, output out, int n, int rounds) {
    FOR_ITEMS(i, 2L * n)
        out[2 * (rounds ? n - 1 - i / 2 : i / 2) + i % 2] = rounds ? in[i] * 0.333333F : in[i] / 3;
}

// Multiplies by i, or by -i if `sign` is -1. It stops after `parts` real and imaginary parts.
KERNEL turn(GLOBAL const void *in, GLOBAL void *out, int parts, int sign) {
#ifdef PART
    GLOBAL const PART *from = (GLOBAL const PART *)in;
    FOR_ITEMS(i, parts)
        ((GLOBAL PART *)out)[i] = i % 2 ? sign * from[i - 1] : -from[i + 1];
#endif
}
