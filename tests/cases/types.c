#include "portable.h"

// Copies elements of any type, with the `mask` bits of the last byte flipped.
KERNEL copy(GLOBAL const void *in, GLOBAL void *out, int bytes, int mask) {
    FOR_ITEMS(i, bytes)
        ((GLOBAL char *)out)[i] =
            (char)(((GLOBAL const char *)in)[i] ^ (i == bytes - 1 ? mask : 0));
}
