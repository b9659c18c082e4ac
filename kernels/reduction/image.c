// An image on which a reduction cannot skip elements unnoticed. Its pixels are whole numbers around
// zero, so that a sum of floats is exact in any order, and the last is the only least one.
#include <stdint.h>

void paint(float *image, int n) {
    uint64_t state = 1;
    for (int i = 0; i < n; i++) {
        state = state * 6364136223846793005 + 1442695040888963407; // Knuth's generator
        image[i] = (float)((int)((uint32_t)(state >> 32) % 201) - 100);
    }
    image[n - 1] = -1000;
}
