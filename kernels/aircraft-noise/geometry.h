// Shared by CUDA, OpenCL and C.
#include "real.h"

#ifdef __CUDACC__
#define INLINE static __device__
#else
#define INLINE static inline
#endif

typedef struct {
    T x, y, z;
} place;

// From an observer to the nearest point of the segment between `from` and `to`.
INLINE T distance_to(place observer, place from, place to) {
    place way = {to.x - from.x, to.y - from.y, to.z - from.z};
    place off = {observer.x - from.x, observer.y - from.y, observer.z - from.z};
    T along = (off.x * way.x + off.y * way.y + off.z * way.z) /
              (way.x * way.x + way.y * way.y + way.z * way.z);
    along = along < 0 ? 0 : along;
    along = along > 1 ? 1 : along;
    place gap = {off.x - along * way.x, off.y - along * way.y, off.z - along * way.z};
    return sqrt(gap.x * gap.x + gap.y * gap.y + gap.z * gap.z);
}

// Sound spreads over a sphere.
INLINE T intensity(T power, T metres) {
    return power / (metres * metres);
}

INLINE T decibels(T total) {
    return 10 * log10(total);
}
