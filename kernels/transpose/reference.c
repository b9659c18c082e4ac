#include <stddef.h>
#include <string.h>

void copy(const float *in, float *out, int side) {
    size_t n = (size_t)side;
#pragma omp parallel for
    for (size_t row = 0; row < n; row++)
        memcpy(out + row * n, in + row * n, n * sizeof *in);
}

// In strips of a cache line, so that no two threads write to the same line.
void transpose(const float *in, float *out, int side) {
    size_t n = (size_t)side, strip = 16;
#pragma omp parallel for
    for (size_t first = 0; first < n; first += strip)
        for (size_t column = 0; column < n; column++)
            for (size_t row = first; row < first + strip && row < n; row++)
                out[column * n + row] = in[row * n + column];
}
