#include "portable.h"

KERNEL empty(void) {
}

KERNEL works(GLOBAL unsigned *out, long steps) {
    out[0] = grind(1, steps);
}

// Nothing uses the result, so the compiler removes the loop.
KERNEL discards(GLOBAL unsigned *out, long steps) {
    grind(1, steps);
    out[0] = grind(1, 100000);
}

// Each load waits for the one before, so the time is that of wherever the table is.
KERNEL chases(GLOBAL const int *next, GLOBAL int *out, int steps) {
    int place = 0;
    for (int step = 0; step < steps; step++)
        place = next[place];
    out[0] = place;
}
