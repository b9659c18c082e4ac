#include "portable.h"

#ifdef BROKEN
#error this source is broken on purpose
#endif

KERNEL healthy(input in, output out, int n) {
    double_all(in, out, n);
}

KERNEL illegal_address(input in, output out, int n) {
    double_all(in, out, n);
    out[(1L << 44) + FIRST] = 1;
}

// Ends by itself after some seconds, in case nothing can stop it.
KERNEL hang(input in, output out, int n) {
    double_all(in, out, n);
    if (FIRST == 0 && grind((unsigned)n, 2000000000) == 1)
        out[0] = 0;
}
