// sse.c with registers of eight floats and fused multiply-adds. `n` is a multiple of eight.
#include <immintrin.h>
#include <stddef.h>

// A whole column now fits in a register, with three lanes to spare.
void structs(const float *m, const float *x, float *y, size_t n) {
    __m256 columns[5];
    for (size_t j = 0; j < 5; j++)
        columns[j] = _mm256_setr_ps(m[j], m[5 + j], m[10 + j], m[15 + j], m[20 + j], 0, 0, 0);
#pragma omp parallel for firstprivate(columns)
    for (size_t i = 0; i < 5 * n; i += 5) {
        __m256 sum = _mm256_mul_ps(columns[0], _mm256_set1_ps(x[i]));
        for (size_t j = 1; j < 5; j++)
            sum = _mm256_fmadd_ps(columns[j], _mm256_set1_ps(x[i + j]), sum);
        _mm_storeu_ps(&y[i], _mm256_castps256_ps128(sum));
        _mm_store_ss(&y[i + 4], _mm256_extractf128_ps(sum, 1));
    }
}

void arrays(const float *m, const float *x, float *y, size_t n) {
    __m256 weights[25];
    for (size_t k = 0; k < 25; k++)
        weights[k] = _mm256_set1_ps(m[k]);
#pragma omp parallel for firstprivate(weights)
    for (size_t i = 0; i < n; i += 8) {
        __m256 in[5];
        for (size_t j = 0; j < 5; j++)
            in[j] = _mm256_load_ps(&x[j * n + i]);
        for (size_t row = 0; row < 5; row++) {
            __m256 sum = _mm256_mul_ps(weights[5 * row], in[0]);
            for (size_t j = 1; j < 5; j++)
                sum = _mm256_fmadd_ps(weights[5 * row + j], in[j], sum);
            _mm256_store_ps(&y[row * n + i], sum);
        }
    }
}
