// avx2.c with 32 registers of sixteen floats. `n` is a multiple of 48.
#include <immintrin.h>
#include <stddef.h>

// Three vectors fill fifteen lanes. A shuffle spreads component j of each over its own five, and a
// mask keeps the sixteenth lane away from memory.
void structs(const float *m, const float *x, float *y, size_t n) {
    const __mmask16 fifteen = 0x7fff;
    __m512 columns[5];
    __m512i spreads[5];
    for (int j = 0; j < 5; j++) {
        float column[16];
        int spread[16];
        for (int lane = 0; lane < 16; lane++) {
            column[lane] = m[lane % 5 * 5 + j];
            spread[lane] = lane / 5 * 5 + j;
        }
        columns[j] = _mm512_loadu_ps(column);
        spreads[j] = _mm512_loadu_si512(spread);
    }
#pragma omp parallel for firstprivate(columns, spreads)
    for (size_t i = 0; i < 5 * n; i += 15) {
        __m512 in = _mm512_maskz_loadu_ps(fifteen, &x[i]);
        __m512 sum = _mm512_mul_ps(columns[0], _mm512_permutexvar_ps(spreads[0], in));
        for (size_t j = 1; j < 5; j++)
            sum = _mm512_fmadd_ps(columns[j], _mm512_permutexvar_ps(spreads[j], in), sum);
        _mm512_mask_storeu_ps(&y[i], fifteen, sum);
    }
}

// The whole matrix now stays in registers.
void arrays(const float *m, const float *x, float *y, size_t n) {
    __m512 weights[25];
    for (size_t k = 0; k < 25; k++)
        weights[k] = _mm512_set1_ps(m[k]);
#pragma omp parallel for firstprivate(weights)
    for (size_t i = 0; i < n; i += 16) {
        __m512 in[5];
        for (size_t j = 0; j < 5; j++)
            in[j] = _mm512_load_ps(&x[j * n + i]);
        for (size_t row = 0; row < 5; row++) {
            __m512 sum = _mm512_mul_ps(weights[5 * row], in[0]);
            for (size_t j = 1; j < 5; j++)
                sum = _mm512_fmadd_ps(weights[5 * row + j], in[j], sum);
            _mm512_store_ps(&y[row * n + i], sum);
        }
    }
}
