// Kernels that double an image, as CUDA or as OpenCL. A pixel's centre is at a half.
#include "images.h"

#define COLUMN (i % width + 0.5f)
#define ROW (i / width + 0.5f)

KERNEL line(IMAGE(1, in), output out, int width, int n) {
    FOR_ITEMS(i, n)
        out[i] = 2 * READ_1D(in, i + 0.5f);
}

KERNEL plane(IMAGE(2, in), output out, int width, int n) {
    FOR_ITEMS(i, n)
        out[i] = 2 * READ_2D(in, COLUMN, ROW);
}

KERNEL transposes(IMAGE(2, in), output out, int width, int n) {
    FOR_ITEMS(i, n)
        out[i] = 2 * READ_2D(in, ROW, COLUMN);
}

KERNEL volume(IMAGE(3, in), output out, int width, int n) {
    FOR_ITEMS(i, n)
        out[i] = 2 * READ_3D(in, COLUMN, i / width % 4 + 0.5f, i / width / 4 + 0.5f);
}

KERNEL colours(IMAGE(2, in), output out, int width, int n) {
    FOR_ITEMS(i, n / 4) {
        float4 pixel = READ_FOUR(in, COLUMN, ROW);
        out[4 * i] = 2 * pixel.x, out[4 * i + 1] = 2 * pixel.y;
        out[4 * i + 2] = 2 * pixel.z, out[4 * i + 3] = 2 * pixel.w;
    }
}

KERNEL integers(IMAGE(2, in), output out, int width, int n) {
    FOR_ITEMS(i, n)
        out[i] = 2 * READ_INTEGER(in, COLUMN, ROW);
}

// Does not double. The coordinates are normalized.
KERNEL shifts(IMAGE(2, in), output out, int width, int n, float shift) {
    FOR_ITEMS(i, n)
        out[i] = READ_2D(in, (COLUMN + shift) / width, ROW / (n / width));
}

KERNEL writes(input in, WRITTEN_IMAGE(out), int width, int n, float factor) {
    FOR_ITEMS(i, n)
        WRITE(out, i % width, i / width, factor * in[i]);
}
