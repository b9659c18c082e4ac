// stream.cu on the CPU. An ordinary store first reads its cache line, and as in STREAM those reads
// are not counted, so the kernels that write seem slower than the dot product.

void copy(const double *a, double *c, int pairs) {
#pragma omp parallel for simd
    for (int i = 0; i < 2 * pairs; i++)
        c[i] = a[i];
}

void mul(const double *a, double *c, double scale, int pairs) {
#pragma omp parallel for simd
    for (int i = 0; i < 2 * pairs; i++)
        c[i] = scale * a[i];
}

void add(const double *a, const double *b, double *c, int pairs) {
#pragma omp parallel for simd
    for (int i = 0; i < 2 * pairs; i++)
        c[i] = a[i] + b[i];
}

void triad(const double *a, const double *b, double *c, double scale, int pairs) {
#pragma omp parallel for simd
    for (int i = 0; i < 2 * pairs; i++)
        c[i] = a[i] + scale * b[i];
}

void dot_product(const double *a, const double *b, double *sums, int pairs, int part) {
#pragma omp parallel for
    for (int first = 0; first < pairs; first += part) {
        int end = first + part < pairs ? first + part : pairs;
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int i = 2 * first; i < 2 * end; i++)
            sum += a[i] * b[i];
        sums[first / part] = sum;
    }
}
