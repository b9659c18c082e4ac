void reference(const float *x, float *y, int groups) {
    for (int g = 0; g < groups; g++) {
        double s = 0;
        for (int j = 0; j < 64; j++)
            s += x[g * 64 + j];
        y[g] = (float)s;
    }
}
