// Any number of steps of such a generator is one step of another, so this jumps to the end.
void jump(const unsigned *in, unsigned *out, int n, unsigned factor, unsigned term, int rounds) {
    unsigned whole_factor = 1, whole_term = 0;
    for (int step = 0; step < rounds; step++) {
        whole_factor *= factor;
        whole_term = whole_term * factor + term;
    }
    for (int i = 0; i < n; i++)
        out[i] = in[i] * whole_factor + whole_term;
}
