// Fills the table with 0 to period - 1 in a random order, the same on every machine.
#include <stdint.h>

void shuffle(int *perm, int period) {
    uint64_t state = 1;
    for (int i = 0; i < period; i++) {
        state = state * 48271 % 2147483647; // Park and Miller's generator
        int other = (int)(state % (uint64_t)(i + 1));
        perm[i] = perm[other];
        perm[other] = i;
    }
}
