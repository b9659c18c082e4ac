// plain in accumulate.c, with stores that go past the cache. They are the usual advice against
// cache pollution, but here they throw out the one array that is read again.
#include <immintrin.h>
#include <stddef.h>

void streamed(const float *a, const float *b, float *sums, size_t rows, size_t width) {
    for (size_t row = 0; row < rows; row++)
        for (size_t j = 0; j < width; j += 16) {
            // A whole line is read before any of it is stored, since the first store evicts it.
            __m128 line[4];
            for (size_t k = 0; k < 4; k++) {
                size_t at = row * width + j + 4 * k;
                __m128 product = _mm_mul_ps(_mm_load_ps(&a[at]), _mm_load_ps(&b[at]));
                line[k] = _mm_add_ps(_mm_load_ps(&sums[j + 4 * k]), product);
            }
            for (size_t k = 0; k < 4; k++)
                _mm_stream_ps(&sums[j + 4 * k], line[k]);
        }
    _mm_sfence();
}
