#include "host/cache_lines.h"

#include <string.h>

#if defined(__x86_64__)
#include <cpuid.h>
#include <emmintrin.h>

/* These use SSE2, which every x86-64 processor has. Memory is the limit, so wider stores gain
 * nothing. */
void cache_lines_fill(unsigned char *to, unsigned char byte, size_t size) {
    size_t whole = size - size % LINE_BYTES;
    __m128i bytes = _mm_set1_epi8((char)byte);
#pragma GCC unroll 4
    for (size_t at = 0; at < whole; at += sizeof bytes)
        _mm_stream_si128((__m128i *)(to + at), bytes);
    memset(to + whole, byte, size - whole);
    _mm_sfence();
}

void cache_lines_copy(unsigned char *to, const unsigned char *from, size_t size) {
    size_t whole = size - size % LINE_BYTES;
#pragma GCC unroll 4
    for (size_t at = 0; at < whole; at += sizeof(__m128i))
        _mm_stream_si128((__m128i *)(to + at), _mm_loadu_si128((const __m128i *)(from + at)));
    memcpy(to + whole, from + whole, size - whole);
    _mm_sfence();
}

static bool has_clflushopt(void) {
    static _Atomic int answer = -1; /* CPUID is slow in a virtual machine */
    unsigned a, b = 0, c, d;
    if (answer < 0)
        answer = __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_CLFLUSHOPT);
    return answer;
}

const bool cache_lines_can_flush = true;

void cache_lines_flush(const unsigned char *start, size_t size) {
    bool is_unordered = has_clflushopt();
    for (size_t at = 0; at < size; at += LINE_BYTES) {
        if (is_unordered)
            __asm__ volatile("clflushopt %0" ::"m"(start[at]));
        else
            __asm__ volatile("clflush %0" ::"m"(start[at]));
    }
    __asm__ volatile("mfence" ::: "memory");
}

#else

void cache_lines_fill(unsigned char *to, unsigned char byte, size_t size) {
    memset(to, byte, size);
}

void cache_lines_copy(unsigned char *to, const unsigned char *from, size_t size) {
    memcpy(to, from, size);
}

#if defined(__aarch64__)
const bool cache_lines_can_flush = true;

void cache_lines_flush(const unsigned char *start, size_t size) {
    for (size_t at = 0; at < size; at += LINE_BYTES)
        __asm__ volatile("dc civac, %0" ::"r"(start + at) : "memory");
    __asm__ volatile("dsb sy" ::: "memory");
}
#else
const bool cache_lines_can_flush = false;

void cache_lines_flush(const unsigned char *start, size_t size) {
    (void)start, (void)size;
}
#endif

#endif
