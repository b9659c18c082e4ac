// Observers scattered over 10 km square, and an aircraft that climbs in a widening turn above them.
#include <math.h>
#include <stddef.h>

#include "real.h"

void flight(T *ground, T *path, int observers, int segments) {
    for (size_t o = 0; o < (size_t)observers; o++) {
        ground[3 * o] = (T)(10000 * fmod((double)o * sqrt(2), 1) - 5000);
        ground[3 * o + 1] = (T)(10000 * fmod((double)o * sqrt(3), 1) - 5000);
        ground[3 * o + 2] = 0;
    }
    for (size_t s = 0; s <= (size_t)segments; s++) {
        double done = (double)s / segments, radius = 1000 + 4000 * done;
        path[3 * s] = (T)(radius * cos(10 * done));
        path[3 * s + 1] = (T)(radius * sin(10 * done));
        path[3 * s + 2] = (T)(100 + 3000 * done);
    }
}
