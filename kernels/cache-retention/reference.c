// A column at a time, in double precision.
#include <stddef.h>

void accumulate(const float *a, const float *b, float *sums, size_t rows, size_t width) {
    for (size_t column = 0; column < width; column++) {
        double sum = sums[column];
        for (size_t at = column; at < rows * width; at += width)
            sum += (double)a[at] * b[at];
        sums[column] = (float)sum;
    }
}
