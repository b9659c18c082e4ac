// Rotates the matrix by half its side, down and across.
void swap(const float *in, float *out, int side) {
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            out[y * side + x] = in[(y + side / 2) % side * side + (x + side / 2) % side];
}
