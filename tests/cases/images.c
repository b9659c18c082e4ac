// What the kernels of images.cl must give. On the host an image is a plain buffer.
#include <math.h>

enum { CLAMP, WRAP, MIRROR, BORDER };

static float pixel(const float *row, int width, int x, int edge) {
    if (x >= 0)
        return row[x];
    return edge == CLAMP    ? row[0]
           : edge == WRAP   ? row[width + x]
           : edge == MIRROR ? row[-1 - x]
                            : 0;
}

// The shift is negative.
void shifts(const float *in, float *out, int width, int n, float shift, int edge) {
    float whole = floorf(shift), part = shift - whole;
    for (int i = 0; i < n; i++) {
        const float *row = in + i - i % width;
        int x = i % width + (int)whole;
        out[i] = (1 - part) * pixel(row, width, x, edge) + part * pixel(row, width, x + 1, edge);
    }
}

void integers(const unsigned char *in, float *out, int n, float factor) {
    for (int i = 0; i < n; i++)
        out[i] = factor * (float)in[i];
}
