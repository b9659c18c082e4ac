// A bit at a time: the lowest bit belongs to the window's last neighbour.
#include <stdint.h>

static int inside(int i, int size) {
    return i < 0 ? 0 : i < size ? i : size - 1;
}

void image(const uint8_t *in, uint64_t *out, int width, int height) {
    for (int i = 0; i < width * height; i++) {
        uint64_t bits = 0;
        for (int bit = 0; bit < 9 * 7; bit++) {
            int x = inside(i % width + 4 - bit % 9, width);
            int y = inside(i / width + 3 - bit / 9, height);
            bits |= (uint64_t)(in[y * width + x] < in[i]) << bit;
        }
        out[i] = bits;
    }
}

void volume(const uint8_t *in, uint32_t *out, int side) {
    for (int i = 0; i < side * side * side; i++) {
        uint32_t bits = 0;
        for (int bit = 0; bit < 3 * 3 * 3; bit++) {
            int x = inside(i % side + 1 - bit % 3, side);
            int y = inside(i / side % side + 1 - bit / 3 % 3, side);
            int z = inside(i / side / side + 1 - bit / 9, side);
            bits |= (uint32_t)(in[(z * side + y) * side + x] < in[i]) << bit;
        }
        out[i] = bits;
    }
}
