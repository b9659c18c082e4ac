// The sound level at each observer, from all segments of a flight path.
#include "geometry.h"

// Two kernels, with every distance stored between them. The strides give the matrix its layout.
__kernel void distances(__global const place *ground, __global const place *path,
                        __global T *matrix, int observers, int observer_stride,
                        int segment_stride) {
    int o = get_global_id(0), s = get_global_id(1);
    if (o < observers)
        matrix[o * observer_stride + s * segment_stride] =
            distance_to(ground[o], path[s], path[s + 1]);
}

__kernel void levels(__global const T *matrix, __global const T *power, __global T *level,
                     int observers, int segments, int observer_stride, int segment_stride) {
    int o = get_global_id(0);
    if (o >= observers)
        return;
    T total = 0;
    for (int s = 0; s < segments; s++)
        total += intensity(power[s], matrix[o * observer_stride + s * segment_stride]);
    level[o] = decibels(total);
}

// One kernel: a distance is used as soon as it is known, and never stored.
__kernel void one_kernel(__global const place *ground, __global const place *path,
                         __global const T *power, __global T *level, int observers, int segments) {
    int o = get_global_id(0);
    if (o >= observers)
        return;
    T total = 0;
    for (int s = 0; s < segments; s++)
        total += intensity(power[s], distance_to(ground[o], path[s], path[s + 1]));
    level[o] = decibels(total);
}

// The group copies a stretch of the path to local memory, and all its items read it there.
__kernel void local_memory(__global const place *ground, __global const place *path,
                           __global const T *power, __global T *level, int observers,
                           int segments) {
    __local place from[BLOCK], to[BLOCK];
    __local T loudness[BLOCK];
    int t = get_local_id(0), o = get_global_id(0);
    place observer = ground[min(o, observers - 1)];
    T total = 0;
    for (int first = 0; first < segments; first += BLOCK) {
        int count = min(BLOCK, segments - first);
        if (t < count) {
            from[t] = path[first + t];
            to[t] = path[first + t + 1];
            loudness[t] = power[first + t];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int s = 0; s < count; s++)
            total += intensity(loudness[s], distance_to(observer, from[s], to[s]));
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (o < observers)
        level[o] = decibels(total);
}

// An item for each observer leaves most of a GPU idle. Here each observer has a whole group, whose
// items share out the segments.
__kernel void block_each(__global const place *ground, __global const place *path,
                         __global const T *power, __global T *level, int segments) {
    __local T part[BLOCK];
    int t = get_local_id(0), o = get_group_id(0);
    T total = 0;
    for (int s = t; s < segments; s += BLOCK)
        total += intensity(power[s], distance_to(ground[o], path[s], path[s + 1]));
    part[t] = total;
    for (int gap = BLOCK / 2; gap >= 1; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t < gap)
            part[t] += part[t + gap];
    }
    if (t == 0)
        level[o] = decibels(part[0]);
}
