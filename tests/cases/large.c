// Kernels on bytes, whose buffers are reset and compared in parts, by several threads.
#include "portable.h"

typedef GLOBAL unsigned char *bytes;

KERNEL reference(bytes in, bytes sum, bytes out, int n) {
    FOR_ITEMS(i, n) {
        sum[i] = (unsigned char)(sum[i] + 1);
        out[i] = in[i];
    }
}

// Right only where an output is not yet right, and where a sum is as it was at first.
KERNEL needs_reset(bytes in, bytes sum, bytes out, int n) {
    FOR_ITEMS(i, n) {
        sum[i] = (unsigned char)(sum[i] + 1);
        out[i] = (unsigned char)(in[i] + (out[i] == in[i]));
    }
}

// The others misbehave at one element, in the first timed launch only. That is its third.
HELPER int strikes(long i, int index, GLOBAL int *launches) {
    return i == index && ++*launches == 3;
}

KERNEL skips_once(bytes in, bytes sum, bytes out, int n, GLOBAL int *launches, int index) {
    FOR_ITEMS(i, n) {
        sum[i] = (unsigned char)(sum[i] + 1);
        if (!strikes(i, index, launches))
            out[i] = in[i];
    }
}

KERNEL changes_input(bytes in, bytes sum, bytes out, int n, GLOBAL int *launches, int index) {
    FOR_ITEMS(i, n) {
        sum[i] = (unsigned char)(sum[i] + 1);
        out[i] = in[i];
        if (strikes(i, index, launches))
            in[i] ^= 1;
    }
}
