// Each combines its result with what was in the output, which some poison leaves without effect.
#include "portable.h"

KERNEL greatest(input in, output out, int n) {
    FOR_ITEMS(i, n)
        out[i] = out[i] > 2 * in[i] ? out[i] : 2 * in[i];
}

KERNEL least(input in, output out, int n) {
    FOR_ITEMS(i, n)
        out[i] = out[i] < 2 * in[i] ? out[i] : 2 * in[i];
}

enum { ASSIGN, GREATEST, LEAST, SET_BITS };

KERNEL integers(GLOBAL const int *in, GLOBAL int *out, int n, int how) {
    FOR_ITEMS(i, n) {
        int keeps = how == GREATEST ? out[i] > in[i] : how == LEAST && out[i] < in[i];
        out[i] = keeps ? out[i] : in[i] | (how == SET_BITS ? out[i] : 0);
    }
}
