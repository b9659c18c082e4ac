// In double precision, and by another route than the kernels take: from the lengths of the three
// sides of the triangle that an observer makes with a segment.
#include <math.h>
#include <stddef.h>

#include "real.h"

static double square_between(const T *a, const T *b) {
    double x = (double)a[0] - b[0], y = (double)a[1] - b[1], z = (double)a[2] - b[2];
    return x * x + y * y + z * z;
}

static double square_to_segment(const T *observer, const T *from, const T *to) {
    double a = square_between(observer, from), b = square_between(observer, to);
    double base = square_between(from, to);
    if (fabs(a - b) >= base) // an obtuse angle, so an end is nearest
        return a < b ? a : b;
    return a - (a - b + base) * (a - b + base) / (4 * base);
}

void noise(const T *ground, const T *path, const T *power, T *level, int observers, int segments) {
    for (size_t o = 0; o < (size_t)observers; o++) {
        double total = 0;
        for (size_t s = 0; s < (size_t)segments; s++)
            total += power[s] / square_to_segment(&ground[3 * o], &path[3 * s], &path[3 * s + 3]);
        level[o] = (T)(10 * log10(total));
    }
}
