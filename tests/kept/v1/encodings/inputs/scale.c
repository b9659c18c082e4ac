#ifndef FACTOR
#define FACTOR 2
#endif

void scale(const float *in, float *out, int n) {
    for (int i = 0; i < n; i++)
        out[i] = FACTOR * in[i];
}
