// Right kernels that a harder input could refuse, and their references.
#include <math.h>
#include <string.h>

// For probabilities. The reference is NaN on anything less.
void power(const float *p, float *out, int n) {
    for (int i = 0; i < n; i++)
        out[i] = p[i] * sqrtf(fabsf(p[i]));
}

void power_reference(const float *p, float *out, int n) {
    for (int i = 0; i < n; i++)
        out[i] = powf(p[i], 1.5F);
}

// For indices from 0 to 100.
void gather(const int *at, const int *table, int *out, int n) {
    for (int i = 0; i < n; i++)
        out[i] = table[at[i] & 127];
}

void gather_reference(const int *at, const int *table, int *out, int n) {
    for (int i = 0; i < n; i++)
        out[i] = table[at[i]];
}

void squares(const int *at, int *out, int n) {
    for (int i = 0; i < n; i++)
        out[i] = at[i] * at[i];
}

void squares_reference(const int *at, int *out, int n) {
    static int table[2000];
    for (int i = 0; i <= 100; i++)
        table[i] = i * i;
    for (int i = 0; i < n; i++)
        out[i] = table[at[i]];
}

void bits(const int *in, int *out, int n) {
    for (int i = 0; i < n; i++)
        out[i] = __builtin_popcount((unsigned)in[i]);
}

// Never ends on a negative value.
void bits_reference(const int *in, volatile int *out, int n) {
    for (int i = 0; i < n; i++) {
        out[i] = 0;
        for (int rest = in[i]; rest; rest >>= 1)
            out[i] = (out[i] + (rest & 1)) % 64;
    }
}

// Compares floats as integers, which is right for those that are not negative.
void greater(const float *in, float *out, int n) {
    for (long i = 0; i < n / 2; i++) {
        int pair[2];
        memcpy(pair, in + 2 * i, sizeof pair);
        memcpy(out + i, pair + (pair[1] > pair[0]), sizeof *out);
    }
}

void greater_reference(const float *in, float *out, int n) {
    for (long i = 0; i < n / 2; i++)
        out[i] = fmaxf(in[2 * i], in[2 * i + 1]);
}

// Needs a counter of 0, and leaves it so.
void counter(const float *in, float *out, int n, int *next) {
    for (int i; (i = (*next)++) < n;)
        out[i] = 2 * in[i];
    *next = 0;
}

// Its first call is slow, since it builds a window that depends on no input.
void window(const float *in, float *out, int n) {
    static float weights[4096];
    for (int i = weights[0] ? n : 0; i < n; i++)
        weights[i] = (float)(0.54 - 0.46 * cos(6.28 * i / n));
    for (int i = 0; i < n; i++)
        out[i] = in[i] * weights[i];
}

void window_reference(const float *in, float *out, int n) {
    for (int i = 0; i < n; i++)
        out[i] = (float)(in[i] * (0.54 - 0.46 * cos(6.28 * i / n)));
}

// Each weighs 64 values by the softmax of their products with 64 rows. On large values a
// float's rounding moves the weights by far more than the tolerance.
#define ATTENTION(name, real)                                                                      \
    void name(const float *in, float *out, int n) {                                                \
        for (long row = 0; row < n / 64; row++) {                                                  \
            real scores[64], top = -INFINITY, sum = 0, weighted = 0;                               \
            for (long j = 0; j < 64; j++) {                                                        \
                scores[j] = 0;                                                                     \
                for (long k = 0; k < 64; k++)                                                      \
                    scores[j] += (real)in[row * 64 + k] * in[n - 1 - j * 64 - k];                  \
                top = scores[j] > top ? scores[j] : top;                                           \
            }                                                                                      \
            for (long j = 0; j < 64; j++) {                                                        \
                sum += (real)exp((double)(scores[j] - top));                                       \
                weighted += (real)exp((double)(scores[j] - top)) * in[j];                          \
            }                                                                                      \
            out[row] = (float)(weighted / sum);                                                    \
        }                                                                                          \
    }
ATTENTION(attention, float)
ATTENTION(attention_reference, double)

// A softmax of rows of 64. On large values most outputs are tiny, and a fast exp gives 0 for them.
static void softmax_above(const float *in, float *out, int n, float least_exponent) {
    for (const float *row = in; row < in + n; row += 64, out += 64) {
        float top = row[0], sum = 0;
        for (int j = 0; j < 64; j++)
            top = fmaxf(top, row[j]);
        for (int j = 0; j < 64; j++)
            sum += out[j] = row[j] - top < least_exponent ? 0 : expf(row[j] - top);
        for (int j = 0; j < 64; j++)
            out[j] /= sum;
    }
}

void flushes(const float *in, float *out, int n) {
    softmax_above(in, out, n, -50);
}

void flushes_reference(const float *in, float *out, int n) {
    softmax_above(in, out, n, -INFINITY);
}

// Takes its index from a real in [0, 1), so a negative one leads outside the buffer.
void bins(const float *in, float *out, int n) {
    for (int i = 0; i < n; i++)
        out[i] = in[(int)(fminf(in[i], 1) * 4)];
}

void bins_reference(const float *in, float *out, int n) {
    bins(in, out, n);
}

// Two terms that may cancel.
void pairs(const float *in, float *out, int n) {
    for (int i = 0; i < n; i++)
        out[i] = 0.7F * in[i] + in[n - 1 - i];
}

void pairs_reference(const float *in, float *out, int n) {
    for (int i = 0; i < n; i++)
        out[i] = (float)((double)0.7F * in[i] + in[n - 1 - i]);
}

// Of rows of 1,024.
void row_sums(const float *in, float *out, int n) {
    for (int i = 0; i < n; i++)
        out[i / 1024] = (i % 1024 ? out[i / 1024] : 0) + in[i];
}

void row_sums_reference(const float *in, float *out, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        out[i / 1024] = (float)(sum = (i % 1024 ? sum : 0) + in[i]);
}

// A setup.
void centre(float *values, int n) {
    for (int i = 0; i < n; i++)
        values[i] = 2 * values[i] - 1;
}

// Sums in blocks, and in order.
void sum(const float *in, float *out, int n) {
    *out = 0;
    for (long block = 0; block < n / 256; block++) {
        float part = 0;
        for (long j = 0; j < 256; j++)
            part += in[block * 256 + j];
        *out += part;
    }
}

void sum_reference(const float *in, float *out, int n) {
    float total = 0;
    for (int i = 0; i < n; i++)
        total += in[i];
    *out = total;
}

void scan(const float *in, float *out, int n) {
    double total = 0;
    for (int i = 0; i < n; i++)
        out[i] = (float)(total += in[i]);
}

void scan_reference(const float *in, float *out, int n) {
    float total = 0;
    for (int i = 0; i < n; i++)
        out[i] = total += in[i];
}
