// Lets one text be a CUDA, an OpenCL and a C kernel. Each thread starts at FIRST and advances by
// STRIDE; on the CPU that is a plain loop.
#if defined(__CUDACC__)

#define KERNEL __global__ void
#define HELPER static __device__
#define GLOBAL
#define FIRST (blockIdx.x * blockDim.x + threadIdx.x)
#define STRIDE (gridDim.x * blockDim.x)
#define ATOMIC_ADD(address, amount) atomicAdd(address, amount)
#define EXP expf
#ifndef NAN
#define NAN __int_as_float(0x7fc00000)
#define INFINITY __int_as_float(0x7f800000)
#endif

#elif defined(__OPENCL_VERSION__)

#define KERNEL __kernel void
#define HELPER
#define GLOBAL __global
#define FIRST get_global_id(0)
#define STRIDE get_global_size(0)
#define ATOMIC_ADD(address, amount) atomic_add(address, amount)
#define EXP exp

#else

#include <math.h>
#include <stdio.h>

#define KERNEL void
#define HELPER static inline
#define GLOBAL
#define FIRST 0
#define STRIDE 1
#define ATOMIC_ADD(address, amount) (*(address) += (amount))
#define EXP expf

#endif

// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is being declared
#define FOR_ITEMS(i, n) for (long i = FIRST; i < (n); i += STRIDE)

typedef GLOBAL const float *input;
typedef GLOBAL float *output;

// What most of the cases are meant to compute.
HELPER void double_all(input in, output out, int n) {
    FOR_ITEMS(i, n)
        out[i] = 2 * in[i];
}

// A chain of dependent steps that no compiler shortens: about four cycles each on any device.
// No step gives 0 or 1. Compare with 1, since gcc can rule out 0 and then removes the arithmetic.
HELPER unsigned grind(unsigned x, long steps) {
    for (long step = 0; step < steps; step++)
        x = x * x + 12345;
    return x;
}
