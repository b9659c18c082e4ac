#include <stddef.h>
#include <stdint.h>

// Bandwidth: each thread adds up its own part of the words.
void sum(const uint64_t *words, uint64_t *result, size_t count) {
    uint64_t total = 0;
#pragma omp parallel for schedule(static) reduction(+ : total)
    for (size_t i = 0; i < count; i++)
        total += words[i];
    *result = total;
}

// Latency: each word decides which comes next, so no load can start before the last has ended.
// `count` is a power of two.
void chase(const uint64_t *words, uint64_t *result, size_t count, size_t hops) {
    uint64_t state = 0;
    for (size_t hop = 0; hop < hops; hop++)
        state = (state + words[state >> 20 & (count - 1)] + 1) * 0x9e3779b97f4a7c15;
    *result = state;
}
