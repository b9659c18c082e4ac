// scalar.c with a pixel in each lane, in tiles; `side` is a multiple of TILE.
//
// Gathers in place of the scalar reads gain little, as one can cost more than a load for each lane.
// But a tile covers fewer points of the lattice than it has pixels. So each point is looked up
// once, and shuffles hand every pixel the gradients around it.
#include <string.h>

#include "lanes.h"
#include "lattice.h"

enum { TILE = 32 };

// The gradients along a row of the lattice. A register may be loaded from its last point.
struct row {
    float x[TILE + LANES], y[TILE + LANES];
};

static inline floats fade(floats t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

static inline floats mix(floats a, floats b, floats t) {
    return a + t * (b - a);
}

static inline void look_up(const int *perm, const float *gradients, int mask, int tile_x,
                           int tile_y, int octave, struct row *rows) {
    int left = (int)LATTICE(tile_x, octave), right = (int)LATTICE(tile_x + TILE - 1, octave) + 1;
    int top = (int)LATTICE(tile_y, octave), bottom = (int)LATTICE(tile_y + TILE - 1, octave) + 1;
    for (int column = left; column <= right; column++)
        for (int row = top, key = perm[column & mask]; row <= bottom; row++) {
            int hash = perm[(key + row) & mask];
            rows[row - top].x[column - left] = gradients[hash];
            rows[row - top].y[column - left] = gradients[(hash + 1) & mask];
        }
}

// A strip of the tile, one register wide. Positions count from the tile's first lattice point.
static inline void add_strip(const struct row *rows, float across, float down, int octave,
                             floats sums[TILE]) {
    floats x;
    for (int lane = 0; lane < LANES; lane++)
        x[lane] = across + (float)lane * FREQUENCY(octave);
    int first = (int)across, last_row = (int)(down + (TILE - 1) * FREQUENCY(octave)) + 1;
    ints columns = __builtin_convertvector(x, ints), offsets = columns - first;
    x -= __builtin_convertvector(columns, floats);

    // Mixed from left to right, a row of the lattice adds `level + slope * y` to a pixel y below
    // it.
    floats level[TILE], slope[TILE];
    for (int row = 0; row <= last_row; row++) {
        const float *gx = &rows[row].x[first], *gy = &rows[row].y[first];
        level[row] = mix(pick(gx, offsets) * x, pick(gx + 1, offsets) * (x - 1), fade(x));
        slope[row] = mix(pick(gy, offsets), pick(gy + 1, offsets), fade(x));
    }
    for (int line = 0; line < TILE; line++) {
        float position = down + (float)line * FREQUENCY(octave);
        int row = (int)position;
        floats y = (position - (float)row) - (floats){0};
        floats top = level[row] + slope[row] * y;
        floats bottom = level[row + 1] + slope[row + 1] * (y - 1);
        sums[line] += mix(top, bottom, fade(y)) * AMPLITUDE(octave);
    }
}

static inline float fraction(float position) {
    return position - (float)(int)position;
}

// Fills the image from the row `first` on, which is a multiple of TILE.
void last_rows(const int *perm, const float *gradients, float *image, int side, int period,
               int first) {
    struct row rows[TILE] = {0};
#pragma omp parallel for collapse(2) firstprivate(rows)
    for (int y = first; y < side; y += TILE)
        for (int x = 0; x < side; x += TILE) {
            floats sums[TILE / LANES][TILE] = {0};
            for (int octave = 0; octave < OCTAVES; octave++) {
                look_up(perm, gradients, period - 1, x, y, octave, rows);
                float across = fraction(LATTICE(x, octave)), down = fraction(LATTICE(y, octave));
                for (int strip = 0; strip < TILE / LANES; strip++)
                    add_strip(rows, across + (float)(strip * LANES) * FREQUENCY(octave), down,
                              octave, sums[strip]);
            }
            for (int line = 0; line < TILE; line++)
                for (int strip = 0; strip < TILE / LANES; strip++)
                    memcpy(&image[(y + line) * side + x + strip * LANES], &sums[strip][line],
                           sizeof(floats));
        }
}

void perlin(const int *perm, const float *gradients, float *image, int side, int period) {
    last_rows(perm, gradients, image, side, period, 0);
}
