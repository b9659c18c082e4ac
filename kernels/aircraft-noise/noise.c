// On the CPU: threads share out tiles of observers, and each observer of a tile has a SIMD lane.
#include <tgmath.h>

#include "geometry.h"

enum { TILE = 16 };

void noise(const place *ground, const place *path, const T *power, T *level, int observers,
           int segments) {
#pragma omp parallel for
    for (int first = 0; first < observers; first += TILE) {
        int count = observers - first < TILE ? observers - first : TILE;
        T x[TILE] = {0}, y[TILE] = {0}, z[TILE] = {0}, total[TILE] = {0};
        for (int o = 0; o < count; o++) {
            x[o] = ground[first + o].x;
            y[o] = ground[first + o].y;
            z[o] = ground[first + o].z;
        }
        for (int s = 0; s < segments; s++)
#pragma omp simd
            for (int o = 0; o < TILE; o++)
                total[o] += intensity(power[s],
                                      distance_to((place){x[o], y[o], z[o]}, path[s], path[s + 1]));
        for (int o = 0; o < count; o++)
            level[first + o] = decibels(total[o]);
    }
}
