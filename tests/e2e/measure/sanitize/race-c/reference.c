void reference(const int *x, long *total, int n) {
    long s = 0;
    for (int i = 0; i < n; i++)
        s += x[i];
    *total = s;
}
