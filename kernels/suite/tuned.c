/* The kernels of reference.c, arranged for vector units, caches and threads. n is a multiple of
 * 64. */

enum { TILE = 8, STRIP = 64 };

void triad(const float *restrict a, const float *restrict b, float *restrict c, int n) {
#pragma omp parallel for
    for (int i = 0; i < n * n; i++)
        c[i] = a[i] + 3 * b[i];
}

// A strip of the result stays in registers while the rows of b pass by.
void product(const float *restrict a, const float *restrict b, float *restrict c, int n) {
#pragma omp parallel for
    for (int row = 0; row < n; row++)
        for (int left = 0; left < n; left += STRIP) {
            float sums[STRIP] = {0};
            for (int k = 0; k < n; k++)
                for (int col = 0; col < STRIP; col++)
                    sums[col] += a[row * n + k] * b[k * n + left + col];
            for (int col = 0; col < STRIP; col++)
                c[row * n + left + col] = sums[col];
        }
}

void flip(const float *restrict a, float *restrict c, int n) {
#pragma omp parallel for
    for (int left = 0; left < n; left += TILE)
        for (int top = 0; top < n; top += TILE)
            for (int col = left; col < left + TILE; col++)
                for (int row = top; row < top + TILE; row++)
                    c[col * n + row] = a[row * n + col];
}

// The inner loop has no test for the edge.
void blur(const float *restrict a, float *restrict c, int n) {
    for (int col = 0; col < n; col++) {
        c[col] = a[col];
        c[(n - 1) * n + col] = a[(n - 1) * n + col];
    }
#pragma omp parallel for
    for (int row = 1; row < n - 1; row++) {
        int first = row * n, last = first + n - 1;
        c[first] = a[first];
        for (int at = first + 1; at < last; at++)
            c[at] = (a[at] + a[at - 1] + a[at + 1] + a[at - n] + a[at + n]) * 0.2F;
        c[last] = a[last];
    }
}

// Horner's rule, with no division.
void series(const float *restrict a, float *restrict c, int n) {
#pragma omp parallel for
    for (int i = 0; i < n * n; i++) {
        float sum = 1;
        for (int k = 12; k >= 1; k--)
            sum = 1 + sum * (a[i] * (1 / (float)k));
        c[i] = sum;
    }
}

// Reads along the rows, a strip of columns at a time.
void columns(const float *restrict a, float *restrict c, int n) {
#pragma omp parallel for
    for (int left = 0; left < n; left += STRIP) {
        float sums[STRIP] = {0};
        for (int row = 0; row < n; row++)
            for (int col = 0; col < STRIP; col++)
                sums[col] += a[row * n + left + col];
        for (int col = 0; col < STRIP; col++)
            c[left + col] = sums[col];
    }
}
