// plain.c with registers of four floats. `n` is a multiple of four.
#include <immintrin.h>
#include <stddef.h>

// A vector at a time, as a sum of the matrix's columns. The fifth row is left over, and is scalar.
void structs(const float *m, const float *x, float *y, size_t n) {
    __m128 columns[5];
    float last[5];
    for (size_t j = 0; j < 5; j++) {
        columns[j] = _mm_setr_ps(m[j], m[5 + j], m[10 + j], m[15 + j]);
        last[j] = m[20 + j];
    }
#pragma omp parallel for firstprivate(columns, last)
    for (size_t i = 0; i < 5 * n; i += 5) {
        __m128 four = _mm_mul_ps(columns[0], _mm_set1_ps(x[i]));
        float fifth = last[0] * x[i];
        for (size_t j = 1; j < 5; j++) {
            four = _mm_add_ps(four, _mm_mul_ps(columns[j], _mm_set1_ps(x[i + j])));
            fifth += last[j] * x[i + j];
        }
        _mm_storeu_ps(&y[i], four);
        y[i + 4] = fifth;
    }
}

// Four vectors at a time, one in each lane. No lane is idle, and nothing is shuffled.
void arrays(const float *m, const float *x, float *y, size_t n) {
    __m128 weights[25];
    for (size_t k = 0; k < 25; k++)
        weights[k] = _mm_set1_ps(m[k]);
#pragma omp parallel for firstprivate(weights)
    for (size_t i = 0; i < n; i += 4) {
        __m128 in[5];
        for (size_t j = 0; j < 5; j++)
            in[j] = _mm_load_ps(&x[j * n + i]);
        for (size_t row = 0; row < 5; row++) {
            __m128 sum = _mm_mul_ps(weights[5 * row], in[0]);
            for (size_t j = 1; j < 5; j++)
                sum = _mm_add_ps(sum, _mm_mul_ps(weights[5 * row + j], in[j]));
            _mm_store_ps(&y[row * n + i], sum);
        }
    }
}
