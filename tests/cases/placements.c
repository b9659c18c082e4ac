// What the kernels find in a table whose entry i is first + i % 100.
void look_up(float *out, int n, int size, int first) {
    for (int i = 0; i < n; i++)
        out[i] = (float)(first + (size - 1 - i % size) % 100);
}
