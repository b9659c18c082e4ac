// For the kernels of every backend. A number k generates k + digit_sum(k), and a self number is one
// that nothing generates.
#ifndef __CUDACC__
#define __device__
#endif

// No number of 32 bits generates one that is this far beyond it.
#define REACH 90

static inline __device__ unsigned digit_sum(unsigned k) {
    unsigned sum = 0;
    for (; k; k /= 10)
        sum += k % 10;
    return sum;
}
