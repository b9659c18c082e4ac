// Two octaves of 2-D gradient noise, one pixel a thread. A pixel reads the tables 28 times, at
// places that the permutation scatters. The KS_ macros let this one source keep the tables in
// global, constant, texture or shared memory. Both tables have `period` entries, a power of two.
#include "lattice.h"

__device__ float fade(float t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

__device__ float mix(float a, float b, float t) {
    return a + t * (b - a);
}

// The gradient at a lattice point. `key` is the hash of its column plus its row.
__device__ float2 gradient_at(KS_TABLE(perm), KS_TABLE(gradients), int key, int mask) {
    int hash = KS_READ(perm, key & mask);
    return make_float2(KS_READ(gradients, hash), KS_READ(gradients, (hash + 1) & mask));
}

// The gradients at the corners of a cell: top left, top right, bottom left, bottom right.
__device__ void corners(KS_TABLE(perm), KS_TABLE(gradients), int column, int row, int mask,
                        float2 *g) {
    int left = KS_READ(perm, column & mask), right = KS_READ(perm, (column + 1) & mask);
    g[0] = gradient_at(KS_PASS(perm), KS_PASS(gradients), left + row, mask);
    g[1] = gradient_at(KS_PASS(perm), KS_PASS(gradients), right + row, mask);
    g[2] = gradient_at(KS_PASS(perm), KS_PASS(gradients), left + row + 1, mask);
    g[3] = gradient_at(KS_PASS(perm), KS_PASS(gradients), right + row + 1, mask);
}

__device__ float noise_at(KS_TABLE(perm), KS_TABLE(gradients), int pixel, int side, int period) {
    float sum = 0;
    for (int octave = 0; octave < OCTAVES; octave++) {
        float x = LATTICE(pixel % side, octave), y = LATTICE(pixel / side, octave);
        float2 g[4];
        corners(KS_PASS(perm), KS_PASS(gradients), (int)x, (int)y, period - 1, g);
        x -= (int)x;
        y -= (int)y;
        float top = mix(g[0].x * x + g[0].y * y, g[1].x * (x - 1) + g[1].y * y, fade(x));
        float bottom =
            mix(g[2].x * x + g[2].y * (y - 1), g[3].x * (x - 1) + g[3].y * (y - 1), fade(x));
        sum += mix(top, bottom, fade(y)) * AMPLITUDE(octave);
    }
    return sum;
}

__global__ void perlin(KS_TABLE(perm), KS_TABLE(gradients), float *image, int side, int period) {
    KS_STAGE(perm);
    KS_STAGE(gradients);
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel < side * side)
        image[pixel] = noise_at(KS_PASS(perm), KS_PASS(gradients), pixel, side, period);
}

// Only `rows` rows of the image, from the row `first` on. They go to the start of `part`.
__global__ void band(KS_TABLE(perm), KS_TABLE(gradients), float *part, int side, int period,
                     int first, int rows) {
    KS_STAGE(perm);
    KS_STAGE(gradients);
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < rows * side)
        part[at] = noise_at(KS_PASS(perm), KS_PASS(gradients), first * side + at, side, period);
}

// The same reads without the interpolation. Adding them up keeps the compiler from dropping them.
__global__ void loads_only(KS_TABLE(perm), KS_TABLE(gradients), float *image, int side,
                           int period) {
    KS_STAGE(perm);
    KS_STAGE(gradients);
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= side * side)
        return;
    float sum = 0;
    for (int octave = 0; octave < OCTAVES; octave++) {
        float x = LATTICE(pixel % side, octave), y = LATTICE(pixel / side, octave);
        float2 g[4];
        corners(KS_PASS(perm), KS_PASS(gradients), (int)x, (int)y, period - 1, g);
        for (int k = 0; k < 4; k++)
            sum += g[k].x + g[k].y;
    }
    image[pixel] = sum;
}
