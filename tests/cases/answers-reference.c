// References and checks for answers.c.
#include <stdlib.h>

void compact(const float *in, float *out, int n) {
    for (int i = 0; i < n; i++)
        if (in[i] > 0.5F)
            *out++ = in[i];
}

void places(const int *in, int *out, int n) {
    for (int row = 0; row < n / 256; row++, in += 256) {
        out[row] = 0;
        for (int j = 1; j < 256; j++)
            out[row] = in[j] > in[out[row]] ? j : out[row];
    }
}

void quantise(const float *in, signed char *out, int n) {
    for (int i = 0; i < n; i++)
        out[i] = (signed char)(long)(in[i] / 0.00787F + (in[i] < 0 ? -0.5F : 0.5F));
}

void in_place(const float *in, float *out, int n) {
    (void)in;
    for (int i = 0; i < n; i++)
        out[i] = out[i] < 0 ? 0 : out[i];
}

// It spoils its arguments, which must do no harm.
int same_maxima(int *in, int *places, int *expected, int n) {
    for (int row = 0; row < n / 256; row++, in += 256) {
        if ((unsigned)places[row] >= 256 || in[places[row]] != in[expected[row]])
            return 1 + row;
        in[0] = places[row] = expected[row] = -1;
    }
    return 0;
}

int are_maxima(const int *in, const int *places, int n) {
    for (int i = 0; i < n; i++)
        if ((unsigned)places[i / 256] >= 256 || in[i] > in[i / 256 * 256 + places[i / 256]])
            return 1;
    return 0;
}

void returns_nothing(const int *places) {
    (void)places;
}

int aborts(const int *places) {
    (void)places;
    abort();
}
