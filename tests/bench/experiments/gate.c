#include "passes.h"

// The work of the largest size is in proportion to PASSES.
void gate(const float *in, float *out, int n) {
    for (int pass = 0; pass < (n == 65536 ? PASSES : 20); pass++) {
        for (int i = 0; i < n; i++)
            out[i] = 2 * in[i];
        __asm__ volatile("" ::: "memory");
    }
}
