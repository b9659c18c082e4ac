// Called once. OpenMP gives each thread a part of the loop, and each part is vectorised.
void multiply(const float *a, const float *b, float *c, int n) {
#pragma omp parallel for simd
    for (int i = 0; i < n; i++)
        c[i] = a[i] * b[i];
}
