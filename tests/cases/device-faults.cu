#include "portable.h"

__global__ void traps(input in, output out, int n) {
    double_all(in, out, n);
    __trap();
}

__global__ void misaligned(input in, output out, int n) {
    FOR_ITEMS(i, n)
        out[i] = *(input)((const char *)in + n % 3);
}
