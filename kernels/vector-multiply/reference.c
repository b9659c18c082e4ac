// The exact product, rounded once.
void multiply(const float *a, const float *b, float *c, int n) {
    for (int i = 0; i < n; i++)
        c[i] = (float)((double)a[i] * b[i]);
}
