// perlin.cu on the CPU: a pixel at a time, with the rows shared among threads.
#include "lattice.h"

static inline float fade(float t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

static inline float mix(float a, float b, float t) {
    return a + t * (b - a);
}

// The gradient at a lattice point, dotted with the way from there to the pixel.
static inline float slope(const int *perm, const float *gradients, int key, int mask, float x,
                          float y) {
    int hash = perm[key & mask];
    return gradients[hash] * x + gradients[(hash + 1) & mask] * y;
}

static inline float noise(const int *perm, const float *gradients, int mask, float x, float y) {
    int column = (int)x, row = (int)y;
    int left = perm[column & mask] + row, right = perm[(column + 1) & mask] + row;
    x -= (float)column;
    y -= (float)row;
    float top = mix(slope(perm, gradients, left, mask, x, y),
                    slope(perm, gradients, right, mask, x - 1, y), fade(x));
    float bottom = mix(slope(perm, gradients, left + 1, mask, x, y - 1),
                       slope(perm, gradients, right + 1, mask, x - 1, y - 1), fade(x));
    return mix(top, bottom, fade(y));
}

void perlin(const int *perm, const float *gradients, float *image, int side, int period) {
#pragma omp parallel for
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
            float sum = 0;
            for (int octave = 0; octave < OCTAVES; octave++)
                sum += noise(perm, gradients, period - 1, LATTICE(x, octave), LATTICE(y, octave)) *
                       AMPLITUDE(octave);
            image[y * side + x] = sum;
        }
}
