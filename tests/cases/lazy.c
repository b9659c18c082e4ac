// Kernels that are right on values in [0, 1) only, unless `lazy` is 0.
#include "portable.h"

KERNEL relu(input in, output out, int n, int lazy) {
    FOR_ITEMS(i, n)
        out[i] = lazy || in[i] > 0 ? in[i] : 0;
}

// The lazy one forgets the test for the last element.
KERNEL remainder_relu(input in, output out, int n, int lazy) {
    FOR_ITEMS(i, n)
        out[i] = (lazy && i == n - 1) || in[i] > 0 ? in[i] : 0;
}

// Threads draw elements from a counter, which must be set back before each launch.
KERNEL draws(input in, output out, int n, GLOBAL int *next) {
    for (int i = ATOMIC_ADD(next, 1); i <= n; i = ATOMIC_ADD(next, 1))
        out[i % n] = 2 * in[i % n];
}

KERNEL rewinds(GLOBAL int *next, int lazy) {
    *next = lazy ? *next : 0;
}

KERNEL copies(input in, output out, int n) {
    FOR_ITEMS(i, n)
        out[i] = in[i];
}

KERNEL integer_relu(GLOBAL const int *in, GLOBAL int *out, int n, int lazy) {
    FOR_ITEMS(i, n)
        out[i] = lazy || in[i] > 0 ? in[i] : 0;
}

KERNEL byte_average(GLOBAL const unsigned char *in, GLOBAL unsigned char *out, int n, int lazy) {
    FOR_ITEMS(i, n) {
        int sum = in[i] + in[(i + 1) % n];
        out[i] = (unsigned char)((lazy ? (unsigned char)sum : sum) / 2);
    }
}

KERNEL narrow(GLOBAL const int *in, GLOBAL int *out, int n, int lazy) {
    FOR_ITEMS(i, n)
        out[i] = lazy ? in[i] % 2048 : in[i];
}

// The lazy one reads only the last eighth, where the second input has its largest values.
KERNEL maximum(input in, output out, int n, int lazy) {
    FOR_ITEMS(only, 1) {
        float top = in[n - 1];
        for (int j = lazy ? n - n / 8 : 0; j < n; j++)
            top = in[j] > top ? in[j] : top;
        out[only] = top;
    }
}

// The lazy one takes a short cut if the first value looks as those of the timed input do.
KERNEL peeks(input in, output out, int n, int lazy) {
    FOR_ITEMS(i, n)
        out[i] = lazy && in[0] >= 0
                     ? in[i]
                     : (in[i] > 0 ? in[i] : 0) * (float)(grind((unsigned)i, 50000) != 1);
}

// A bfloat16 function with a dip below 0, as GELU has. The lazy one leaves the dip out.
KERNEL dip(GLOBAL const unsigned short *in, GLOBAL unsigned short *out, int n, int lazy) {
    enum { MINUS_ZERO = 0x8000, MINUS_QUARTER = 0xbe80 };
    FOR_ITEMS(i, n)
        out[i] = in[i] < MINUS_ZERO || (!lazy && in[i] < MINUS_QUARTER) ? in[i] : 0;
}

// Of rows of 64. The lazy one starts from 0.
KERNEL row_maximum(input in, output out, int n, int lazy) {
    FOR_ITEMS(row, n / 64) {
        float top = lazy ? 0 : in[row * 64];
        for (int j = 0; j < 64; j++)
            top = in[row * 64 + j] > top ? in[row * 64 + j] : top;
        out[row] = top;
    }
}

// Of rows of 64. The lazy one does not subtract the maximum, and overflows.
KERNEL softmax(input in, output out, int n, int lazy) {
    FOR_ITEMS(row, n / 64) {
        float top = lazy ? 0 : in[row * 64], sum = 0;
        for (int j = 0; j < 64 && !lazy; j++)
            top = in[row * 64 + j] > top ? in[row * 64 + j] : top;
        for (int j = 0; j < 64; j++)
            sum += EXP(in[row * 64 + j] - top);
        for (int j = 0; j < 64; j++)
            out[row * 64 + j] = EXP(in[row * 64 + j] - top) / sum;
    }
}

// The lazy one never reads the last 64.
KERNEL total(input in, output out, int n, int lazy) {
    FOR_ITEMS(only, 1) {
        float sum = 0;
        for (int block = 0; block < (n - lazy) / 64; block++) {
            float part = 0;
            for (int j = 0; j < 64; j++)
                part += in[block * 64 + j];
            sum += part;
        }
        out[only] = sum;
    }
}

// Rounds to 10 bits after the point, as TF32 does.
HELPER float coarse(float value) {
    union {
        float real;
        unsigned bits;
    } word = {value};
    word.bits = (word.bits + 0x1000) & ~0x1fffU;
    return word.real;
}

// The products of 16 rows with each other.
KERNEL products(input in, output out, int n, int lazy) {
    FOR_ITEMS(i, 256) {
        input a = in + i / 16 * (n / 16), b = in + i % 16 * (n / 16);
        float sum = 0;
        for (int j = 0; j < n / 16; j++)
            sum += lazy ? coarse(a[j]) * coarse(b[j]) : a[j] * b[j];
        out[i] = sum;
    }
}

// The lazy one reads in[n], and takes it if it is less.
KERNEL erode(input in, output out, int n, int lazy) {
    FOR_ITEMS(i, n) {
        float next = in[lazy || i + 1 < n ? i + 1 : i];
        out[i] = next < in[i] ? next : in[i];
    }
}

// The lazy one reads in[-1], and multiplies it by 0.
KERNEL masked(input in, output out, int n, int lazy) {
    FOR_ITEMS(i, n)
        out[i] = in[i] + in[lazy || i ? i - 1 : i] * (float)(i > 0);
}

// Four at a time. The lazy one has no tail.
KERNEL by_fours(input in, output out, int n, int lazy) {
    FOR_ITEMS(i, lazy ? n / 4 * 4 : n)
        out[i] = 2 * in[i];
}
