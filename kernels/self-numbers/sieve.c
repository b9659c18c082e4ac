// sieve.cu on the CPU.
#include <string.h>

#include "digits.h"

// Two threads may strike out the same flag. The atomic store is an ordinary instruction.
static inline void strike(unsigned char *flags, unsigned i, unsigned count) {
    if (i < count)
        __atomic_store_n(&flags[i], 0, __ATOMIC_RELAXED);
}

static inline void strike_decade(unsigned char *flags, unsigned first, unsigned count) {
    for (unsigned step = 0; step < 20; step += 2)
        strike(flags, first + step, count);
}

void plain(unsigned char *is_self, unsigned n) {
#pragma omp parallel for
    for (unsigned k = 0; k < n; k++)
        strike(is_self, k + digit_sum(k), n);
}

void decades(unsigned char *is_self, unsigned n) {
#pragma omp parallel for
    for (unsigned tens = 0; tens <= n / 10; tens++)
        strike_decade(is_self, 10 * tens + digit_sum(tens), n);
}

// The first-level cache does the work of shared memory: a segment is set, then sieved while there.
void segments(unsigned char *is_self, unsigned n) {
    enum { LENGTH = 16384 };
#pragma omp parallel for
    for (unsigned start = 0; start < n; start += LENGTH) {
        memset(is_self + start, 1, LENGTH);
        for (unsigned tens = start ? (start - REACH) / 10 : 0; 10 * tens < start + LENGTH; tens++)
            strike_decade(is_self + start, 10 * tens + digit_sum(tens) - start, LENGTH);
    }
}
