// sums[j] is the sum over all rows of a[row][j] * b[row][j]. The inputs are read once, and the sums
// once for every row, so it is the sums that deserve the cache.
#include <stddef.h>

enum { LINE = 16 }; // floats in a cache line; `width` is a multiple of it

static inline void add_products(const float *restrict a, const float *restrict b,
                                float *restrict sums, size_t count) {
    for (size_t j = 0; j < count; j++)
        sums[j] += a[j] * b[j];
}

// Between two visits to a sum, a row of each input passes through the cache.
void plain(const float *a, const float *b, float *sums, size_t rows, size_t width) {
    for (size_t row = 0; row < rows; row++)
        add_products(&a[row * width], &b[row * width], sums, width);
}

// plain on a strip of columns at a time, so that its sums are visited again before they are
// evicted.
void blocked(const float *a, const float *b, float *sums, size_t rows, size_t width, size_t strip) {
    for (size_t first = 0; first < width; first += strip)
        for (size_t at = first; at < rows * width; at += width)
            add_products(&a[at], &b[at], &sums[first],
                         strip < width - first ? strip : width - first);
}

// plain, with the inputs fetched `ahead` floats early and marked as not worth keeping.
void prefetched(const float *a, const float *b, float *sums, size_t rows, size_t width,
                size_t ahead) {
    enum { READ = 0, NON_TEMPORAL = 0 };
    for (size_t row = 0; row < rows; row++)
        for (size_t j = 0; j < width; j += LINE) {
            size_t at = row * width + j;
            if (at + ahead < rows * width) {
                __builtin_prefetch(&a[at + ahead], READ, NON_TEMPORAL);
                __builtin_prefetch(&b[at + ahead], READ, NON_TEMPORAL);
            }
            add_products(&a[at], &b[at], &sums[j], LINE);
        }
}
