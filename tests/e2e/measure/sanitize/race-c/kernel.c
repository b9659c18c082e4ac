void right(const int *x, long *total, int n) {
    *total = 0;
#pragma omp parallel
    {
        long own = 0;
#pragma omp for nowait
        for (int i = 0; i < n; i++)
            own += x[i];
#pragma omp atomic
        *total += own;
    }
}
// Each thread adds its share without an atomic.
void faulty(const int *x, long *total, int n) {
    *total = 0;
#pragma omp parallel
    {
        long own = 0;
#pragma omp for nowait
        for (int i = 0; i < n; i++)
            own += x[i];
        *total += own;
    }
}
