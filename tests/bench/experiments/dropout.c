void dropout(const float *in, const unsigned char *masks, float *out, int n) {
    for (int i = 0; i < n; i++)
        out[i] = (masks[i / 4] >> i % 4) & 1 ? 2 * in[i] : 0;
}
