#include <stddef.h>
#include <string.h>

void copy(const float *in, float *out, int side) {
    memcpy(out, in, sizeof *in * (size_t)side * (size_t)side);
}

// In strips, so that the largest matrix takes a second and not ten.
void transpose(const float *in, float *out, int side) {
    size_t n = (size_t)side, strip = 8;
    for (size_t first = 0; first < n; first += strip)
        for (size_t column = 0; column < n; column++)
            for (size_t row = first; row < first + strip && row < n; row++)
                out[column * n + row] = in[row * n + column];
}
