// A register of floats, as wide as the compiler's flags allow. Arithmetic on it is written with
// operators; only the shuffle differs between SSSE3, AVX2 and AVX-512.
#include <immintrin.h>

#if defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX2__)
#define LANES 8
#else
#define LANES 4
#endif

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int ints __attribute__((vector_size(4 * LANES)));

// values[index] in every lane, for indices below LANES: one load and one shuffle.
static inline floats pick(const float *values, ints index) {
#if LANES == 16
    return _mm512_permutexvar_ps((__m512i)index, _mm512_loadu_ps(values));
#elif LANES == 8
    return _mm256_permutevar8x32_ps(_mm256_loadu_ps(values), (__m256i)index);
#else
    ints bytes = index * 0x04040404 + 0x03020100;
    return (floats)_mm_shuffle_epi8((__m128i)_mm_loadu_ps(values), (__m128i)bytes);
#endif
}
