// The stages as a loop.
void pipeline(const unsigned *in, unsigned *out, int n, unsigned stages) {
    for (int i = 0; i < n; i++) {
        unsigned x = in[i];
        for (unsigned factor = 3; factor < 2 * stages + 3; factor += 2)
            x = (x ^ x / 32768) * factor;
        out[i] = x;
    }
}
