// In double precision, rounded once.
void gemm(const float *a, const float *b, float *c, int m, int n, int k) {
#pragma omp parallel for
    for (long row = 0; row < m; row++) {
        double sums[n];
        for (int column = 0; column < n; column++)
            sums[column] = 0;
        for (long depth = 0; depth < k; depth++)
            for (int column = 0; column < n; column++)
                sums[column] += (double)a[row * k + depth] * b[depth * n + column];
        for (int column = 0; column < n; column++)
            c[row * n + column] = (float)sums[column];
    }
}
