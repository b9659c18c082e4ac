// On the CPU: threads share out the observers, and SIMD lanes the segments.
#include <tgmath.h>

#include "geometry.h"

void noise(const place *ground, const place *path, const T *power, T *level, int observers,
           int segments) {
#pragma omp parallel for
    for (int o = 0; o < observers; o++) {
        place observer = ground[o];
        T total = 0;
#pragma omp simd reduction(+ : total)
        for (int s = 0; s < segments; s++)
            total += intensity(power[s], distance_to(observer, path[s], path[s + 1]));
        level[o] = decibels(total);
    }
}
