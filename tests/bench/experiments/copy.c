void copy(const float *a, float *b, int n) {
    for (int j = 0; j < n; j++)
        b[j] = a[j];
}
