// scalar.c with AVX2, in tiles of eight by eight pixels; `side` is a multiple of eight.
//
// Gathers in place of the scalar reads gain little, as one can cost more than eight loads. But a
// tile touches at most eight by eight points of the lattice. So each of those is looked up once,
// and shuffles hand every pixel the gradients on its left and right.
#include <immintrin.h>

#include "lattice.h"

enum { TILE = 8 };

typedef __m256 floats;
typedef int ints __attribute__((vector_size(32)));

static const ints LANES = {0, 1, 2, 3, 4, 5, 6, 7};

struct gradients {
    floats x, y;
};

static inline floats fade(floats t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

static inline floats mix(floats a, floats b, floats t) {
    return a + t * (b - a);
}

// The gradients at eight neighbouring points in a row of the lattice.
static inline void look_up(const int *perm, const float *table, int mask, int column, int row,
                           struct gradients *g) {
    for (int lane = 0; lane < TILE; lane++) {
        int hash = perm[(perm[(column + lane) & mask] + row) & mask];
        g->x[lane] = table[hash];
        g->y[lane] = table[(hash + 1) & mask];
    }
}

// The gradient in each pixel's lane of `g`, dotted with the way from there to the pixel.
static inline floats slope(struct gradients g, ints lanes, floats x, floats y) {
    return _mm256_permutevar8x32_ps(g.x, (__m256i)lanes) * x +
           _mm256_permutevar8x32_ps(g.y, (__m256i)lanes) * y;
}

static inline void add_octave(const int *perm, const float *gradients, int mask, int tile_x,
                              int tile_y, int octave, floats sums[TILE]) {
    floats x = LATTICE(tile_x, octave) + __builtin_convertvector(LANES, floats) * FREQUENCY(octave);
    ints columns = __builtin_convertvector(x, ints), left = columns - columns[0];
    x -= __builtin_convertvector(columns, floats);

    int first = (int)LATTICE(tile_y, octave), last = (int)LATTICE(tile_y + TILE - 1, octave) + 1;
    struct gradients rows[TILE];
    for (int row = first; row <= last; row++)
        look_up(perm, gradients, mask, columns[0], row, &rows[row - first]);

    for (int line = 0; line < TILE; line++) {
        float down = LATTICE(tile_y + line, octave) - (float)first;
        const struct gradients *g = &rows[(int)down];
        floats y = _mm256_set1_ps(down - (float)(int)down);
        floats top = mix(slope(g[0], left, x, y), slope(g[0], left + 1, x - 1, y), fade(x));
        floats bottom =
            mix(slope(g[1], left, x, y - 1), slope(g[1], left + 1, x - 1, y - 1), fade(x));
        sums[line] += mix(top, bottom, fade(y)) * AMPLITUDE(octave);
    }
}

void perlin(const int *perm, const float *gradients, float *image, int side, int period) {
#pragma omp parallel for
    for (int y = 0; y < side; y += TILE)
        for (int x = 0; x < side; x += TILE) {
            floats sums[TILE] = {0};
            for (int octave = 0; octave < OCTAVES; octave++)
                add_octave(perm, gradients, period - 1, x, y, octave, sums);
            for (int line = 0; line < TILE; line++)
                _mm256_storeu_ps(&image[(y + line) * side + x], sums[line]);
        }
}
