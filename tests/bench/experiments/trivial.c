void trivial(const int *a, int *b, int addend) {
    b[0] = a[0] + addend;
}
