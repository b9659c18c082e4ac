#ifndef STEP
#define STEP 1
#endif

struct span {
    const float *x;
    float *y;
    int n;
};

void scale(const float *x, float *y, int n) {
    for (int first = 0; first < STEP; first++)
        for (int i = first; i < n; i += STEP)
            y[i] = 2 * x[i];
}

void in_a_struct(struct span span) {
    scale(span.x, span.y, span.n);
}

void backwards(const float *x, float *y, int n) {
    for (int i = 0; i < n; i++)
        y[i] = 2 * x[n - 1 - i];
}

void magnitudes(const float *x, float *y, int n) {
    for (int i = 0; i < n; i++)
        y[i] = x[i] < 0 ? -2 * x[i] : 2 * x[i];
}

void in_pairs(const float *x, float *y, int n) {
    scale(x, y, n / 2 * 2);
}

int is_doubled(const float *x, const float *y, int n) {
    while (n && y[n - 1] == 2 * x[n - 1])
        n--;
    return n;
}
