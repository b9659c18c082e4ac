#include "digits.h"

// The flags start as ones, and each thread strikes out what one number generates.
__global__ void plain(unsigned char *is_self, unsigned n) {
    unsigned k = blockIdx.x * blockDim.x + threadIdx.x, generated = k + digit_sum(k);
    if (generated < n)
        is_self[generated] = 0;
}

// A tenth of the divisions, and the same stores: within a decade, what is generated goes up in
// twos.
__global__ void decades(unsigned char *is_self, unsigned n) {
    unsigned tens = blockIdx.x * blockDim.x + threadIdx.x, first = 10 * tens + digit_sum(tens);
    for (unsigned step = 0; step < 20; step += 2)
        if (first + step < n)
            is_self[first + step] = 0;
}

// decades, with each block sieving a segment in shared memory. The flags are then written once, 16
// at a time, and never read. `n` is a multiple of SEGMENT.
__global__ void segments(uint4 *is_self, unsigned n) {
    const unsigned WORDS = SEGMENT / 16, ONES = 0x01010101;
    __shared__ uint4 words[WORDS];
    unsigned char *flags = (unsigned char *)words;
    for (unsigned i = threadIdx.x; i < WORDS; i += blockDim.x)
        words[i] = make_uint4(ONES, ONES, ONES, ONES);
    __syncthreads();

    unsigned start = blockIdx.x * SEGMENT, from = start ? (start - REACH) / 10 : 0;
    for (unsigned tens = from + threadIdx.x; 10 * tens < start + SEGMENT; tens += blockDim.x) {
        unsigned first = 10 * tens + digit_sum(tens) - start; // wraps around if before the segment
        for (unsigned step = 0; step < 20; step += 2)
            if (first + step < SEGMENT)
                flags[first + step] = 0;
    }
    __syncthreads();

    for (unsigned i = threadIdx.x; i < WORDS; i += blockDim.x)
        is_self[blockIdx.x * WORDS + i] = words[i];
}
