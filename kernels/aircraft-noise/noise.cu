// The sound level at each observer, from all segments of a flight path.
#include "geometry.h"

// Two kernels, with every distance stored between them. The strides give the matrix its layout.
__global__ void distances(const place *ground, const place *path, T *matrix, int observers,
                          int observer_stride, int segment_stride) {
    int o = blockIdx.x * blockDim.x + threadIdx.x, s = blockIdx.y;
    if (o < observers)
        matrix[o * observer_stride + s * segment_stride] =
            distance_to(ground[o], path[s], path[s + 1]);
}

__global__ void levels(const T *matrix, const T *power, T *level, int observers, int segments,
                       int observer_stride, int segment_stride) {
    int o = blockIdx.x * blockDim.x + threadIdx.x;
    if (o >= observers)
        return;
    T total = 0;
    for (int s = 0; s < segments; s++)
        total += intensity(power[s], matrix[o * observer_stride + s * segment_stride]);
    level[o] = decibels(total);
}

// One kernel: a distance is used as soon as it is known, and never stored.
__global__ void one_kernel(const place *ground, const place *path, const T *power, T *level,
                           int observers, int segments) {
    int o = blockIdx.x * blockDim.x + threadIdx.x;
    if (o >= observers)
        return;
    T total = 0;
    for (int s = 0; s < segments; s++)
        total += intensity(power[s], distance_to(ground[o], path[s], path[s + 1]));
    level[o] = decibels(total);
}

// The block copies a stretch of the path to shared memory, and all its threads read it there.
__global__ void local_memory(const place *ground, const place *path, const T *power, T *level,
                             int observers, int segments) {
    __shared__ place from[BLOCK], to[BLOCK];
    __shared__ T loudness[BLOCK];
    int t = threadIdx.x, o = blockIdx.x * BLOCK + t;
    place observer = ground[min(o, observers - 1)];
    T total = 0;
    for (int first = 0; first < segments; first += BLOCK) {
        int count = min(BLOCK, segments - first);
        if (t < count) {
            from[t] = path[first + t];
            to[t] = path[first + t + 1];
            loudness[t] = power[first + t];
        }
        __syncthreads();
        for (int s = 0; s < count; s++)
            total += intensity(loudness[s], distance_to(observer, from[s], to[s]));
        __syncthreads();
    }
    if (o < observers)
        level[o] = decibels(total);
}

// A thread for each observer leaves most of a GPU idle. Here each observer has a whole block, whose
// threads share out the segments.
__global__ void block_each(const place *ground, const place *path, const T *power, T *level,
                           int segments) {
    __shared__ T part[BLOCK];
    int t = threadIdx.x, o = blockIdx.x;
    T total = 0;
    for (int s = t; s < segments; s += BLOCK)
        total += intensity(power[s], distance_to(ground[o], path[s], path[s + 1]));
    part[t] = total;
    for (int gap = BLOCK / 2; gap >= 1; gap /= 2) {
        __syncthreads();
        if (t < gap)
            part[t] += part[t + gap];
    }
    if (t == 0)
        level[o] = decibels(part[0]);
}
