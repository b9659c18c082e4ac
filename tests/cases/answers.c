// Problems with more than one right answer. Each kernel is wrong if `lazy` is 1.
#include "portable.h"

// Keeps the values over a half, from the last to the first. The lazy one keeps their neighbours.
KERNEL compact(input in, output out, int n, int lazy) {
    FOR_ITEMS(only, 1) {
        long count = only;
        for (int i = n - 1; i >= 0; i--)
            if (in[i] > 0.5F)
                out[count++] = in[i ^ lazy] * (1 + 0x1p-20F);
    }
}

// The last place of each row's maximum. The lazy one looks at every other element only.
KERNEL places(GLOBAL const int *in, GLOBAL int *out, int n, int lazy) {
    FOR_ITEMS(row, n / 256) {
        int best = 0;
        for (int j = 0; j < 256; j += 1 + lazy)
            best = in[row * 256 + j] >= in[row * 256 + best] ? j : best;
        out[row] = best;
    }
}

// Multiplies by the reciprocal, so a few values round the other way. The lazy one truncates.
KERNEL quantise(input in, GLOBAL signed char *out, int n, int lazy) {
    FOR_ITEMS(i, n) {
        float value = in[i] * 127.06479F;
        out[i] = (signed char)(long)(lazy ? value : value + (value < 0 ? -0.5F : 0.5F));
    }
}

// One element is far off. The lazy one leaves it unwritten, or with 2 makes it NaN.
KERNEL one_off(input in, output out, int n, int lazy) {
    FOR_ITEMS(i, n)
        if (i != 7 || lazy != 1)
            out[i] = i != 7 ? 2 * in[i] : lazy ? NAN : 1e3F;
}

// A ReLU, which changes nothing on the default input. The lazy one never does.
KERNEL in_place(input in, output out, int n, int lazy) {
    (void)in;
    FOR_ITEMS(i, n)
        out[i] = out[i] < 0 && !lazy ? 0 : out[i];
}
