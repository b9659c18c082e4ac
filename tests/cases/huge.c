#include "portable.h"

KERNEL huge(GLOBAL unsigned long *out, long n) {
    FOR_ITEMS(i, n)
        out[i] = (unsigned long)i;
}

// The second store faults if the buffer's size has wrapped.
KERNEL far_end(GLOBAL unsigned long *out, GLOBAL volatile unsigned long *large, long n) {
    large[(n - 1) % (1L << 29)] = 0;
    large[n - 1] = 1;
    out[0] = large[(n - 1) % (1L << 29)];
}
