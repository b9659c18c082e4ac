// In double precision, rounded once.
void blend(const float *a, const float *b, const float *c, float wa, float wb, float wc, float *out,
           int n) {
    for (int i = 0; i < n; i++)
        out[i] = (float)((double)wa * a[i] + (double)wb * b[i] + (double)wc * c[i]);
}
