void reference(const float *x, float *y) {
    double s = 0;
    for (int i = 0; i < 512; i++)
        s += x[i];
    *y = (float)s;
}
