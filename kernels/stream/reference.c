// copy, mul, add and triad are all p a + q b.
void combine(const double *a, const double *b, double *c, double p, double q, int n) {
    for (int i = 0; i < n; i++)
        c[i] = p * a[i] + q * b[i];
}

void dot_product(const double *a, const double *b, double *sums, int n, int length) {
    long double sum = 0;
    for (int i = 0; i < n; i++) {
        sum = (i % length ? sum : 0) + (long double)a[i] * b[i];
        sums[i / length] = (double)sum;
    }
}
