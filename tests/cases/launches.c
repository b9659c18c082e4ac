void coordinates(int *out, int width, int height, int depth) {
    for (int i = 0; i < width * height * depth; i++)
        out[i] = i % width + 1000 * (i / width % height) + 1000000 * (i / width / height);
}
