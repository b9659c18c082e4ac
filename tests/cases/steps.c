#include "portable.h"

// Two of these give another result in the other order. A delay lets a later one overtake it, unless
// something makes that wait.
KERNEL affine(input in, output out, int n, float factor, float term, long delay) {
    float late = (float)(grind(2, delay) == 1);
    FOR_ITEMS(i, n)
        out[i] = factor * in[i] + term + late;
}
