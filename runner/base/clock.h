/* The monotonic clock, which all processes of a machine share. */
#pragma once

#include <stdint.h>
#include <time.h>

static inline int64_t clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline double clock_ms_since(int64_t start_ns) {
    return (double)(clock_ns() - start_ns) / 1e6;
}

static inline int64_t clock_ns_after(double seconds) {
    return clock_ns() + (int64_t)(seconds * 1e9);
}
