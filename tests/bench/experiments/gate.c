#include "passes.h"

// The largest size has PASSES passes. The count is data, so that every version has the same code.
static volatile int passes[2] = {20, PASSES};

void gate(const float *in, float *out, int n) {
    for (int left = passes[n == 16384]; left > 0; left--) {
        for (int i = 0; i < n; i++)
            out[i] = 2 * in[i];
        __asm__ volatile("" ::: "memory");
    }
}
