// Six kernels over n x n matrices, each written as it is defined.

void triad(const float *a, const float *b, float *c, int n) {
    for (int i = 0; i < n * n; i++)
        c[i] = a[i] + 3 * b[i];
}

void product(const float *a, const float *b, float *c, int n) {
    for (int row = 0; row < n; row++)
        for (int col = 0; col < n; col++) {
            float sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[row * n + k] * b[k * n + col];
            c[row * n + col] = sum;
        }
}

void flip(const float *a, float *c, int n) {
    for (int row = 0; row < n; row++)
        for (int col = 0; col < n; col++)
            c[col * n + row] = a[row * n + col];
}

// The mean of each pixel and its four neighbours. The edge is copied.
void blur(const float *a, float *c, int n) {
    for (int row = 0; row < n; row++)
        for (int col = 0; col < n; col++) {
            int at = row * n + col;
            if (row == 0 || col == 0 || row == n - 1 || col == n - 1)
                c[at] = a[at];
            else
                c[at] = (a[at] + a[at - 1] + a[at + 1] + a[at - n] + a[at + n]) / 5;
        }
}

// The first 13 terms of the series for exp(x).
void series(const float *a, float *c, int n) {
    for (int i = 0; i < n * n; i++) {
        float term = 1, sum = 1;
        for (int k = 1; k <= 12; k++) {
            term *= a[i] / (float)k;
            sum += term;
        }
        c[i] = sum;
    }
}

// The sum of each column.
void columns(const float *a, float *c, int n) {
    for (int col = 0; col < n; col++) {
        float sum = 0;
        for (int row = 0; row < n; row++)
            sum += a[row * n + col];
        c[col] = sum;
    }
}
