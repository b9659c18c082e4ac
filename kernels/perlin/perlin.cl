// perlin.cu in OpenCL, where a texture is an image and shared memory is local memory.
#include "lattice.h"

float fade(float t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

// The gradient at a lattice point. `key` is the hash of its column plus its row.
float2 gradient_at(KS_TABLE(perm), KS_TABLE(gradients), int key, int mask) {
    int hash = KS_READ(perm, key & mask);
    return (float2)(KS_READ(gradients, hash), KS_READ(gradients, (hash + 1) & mask));
}

// The gradients at the corners of a cell: top left, top right, bottom left, bottom right.
void corners(KS_TABLE(perm), KS_TABLE(gradients), int2 cell, int mask, float2 *g) {
    int left = KS_READ(perm, cell.x & mask), right = KS_READ(perm, (cell.x + 1) & mask);
    g[0] = gradient_at(KS_PASS(perm), KS_PASS(gradients), left + cell.y, mask);
    g[1] = gradient_at(KS_PASS(perm), KS_PASS(gradients), right + cell.y, mask);
    g[2] = gradient_at(KS_PASS(perm), KS_PASS(gradients), left + cell.y + 1, mask);
    g[3] = gradient_at(KS_PASS(perm), KS_PASS(gradients), right + cell.y + 1, mask);
}

float2 position(int pixel, int side, int octave) {
    return (float2)(LATTICE(pixel % side, octave), LATTICE(pixel / side, octave));
}

float noise_at(KS_TABLE(perm), KS_TABLE(gradients), int pixel, int side, int period) {
    float sum = 0;
    for (int octave = 0; octave < OCTAVES; octave++) {
        float2 p = position(pixel, side, octave), g[4];
        int2 cell = convert_int2(p);
        corners(KS_PASS(perm), KS_PASS(gradients), cell, period - 1, g);
        p -= convert_float2(cell);
        float top = mix(dot(g[0], p), dot(g[1], p - (float2)(1, 0)), fade(p.x));
        float bottom = mix(dot(g[2], p - (float2)(0, 1)), dot(g[3], p - (float2)(1, 1)), fade(p.x));
        sum += mix(top, bottom, fade(p.y)) * AMPLITUDE(octave);
    }
    return sum;
}

__kernel void perlin(KS_TABLE(perm), KS_TABLE(gradients), __global float *image, int side,
                     int period) {
    KS_STAGE(perm);
    KS_STAGE(gradients);
    int pixel = get_global_id(0);
    if (pixel < side * side)
        image[pixel] = noise_at(KS_PASS(perm), KS_PASS(gradients), pixel, side, period);
}

// Only `rows` rows of the image, from the row `first` on. They go to the start of `part`.
__kernel void band(KS_TABLE(perm), KS_TABLE(gradients), __global float *part, int side, int period,
                   int first, int rows) {
    KS_STAGE(perm);
    KS_STAGE(gradients);
    int at = get_global_id(0);
    if (at < rows * side)
        part[at] = noise_at(KS_PASS(perm), KS_PASS(gradients), first * side + at, side, period);
}

// The same reads without the interpolation. Adding them up keeps the compiler from dropping them.
__kernel void loads_only(KS_TABLE(perm), KS_TABLE(gradients), __global float *image, int side,
                         int period) {
    KS_STAGE(perm);
    KS_STAGE(gradients);
    int pixel = get_global_id(0);
    if (pixel >= side * side)
        return;
    float2 sum = 0;
    for (int octave = 0; octave < OCTAVES; octave++) {
        int2 cell = convert_int2(position(pixel, side, octave));
        float2 g[4];
        corners(KS_PASS(perm), KS_PASS(gradients), cell, period - 1, g);
        sum += g[0] + g[1] + g[2] + g[3];
    }
    image[pixel] = sum.x + sum.y;
}
