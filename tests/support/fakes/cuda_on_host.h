// Lets a C++ compiler build CUDA kernels for the stand-in driver in cuda.c. A kernel's threads run
// one after another, so it can have no barrier. RUNS_ON_HOST(kernel) lets the driver find it.
#pragma once

#include <cmath>
#include <cstdlib>
#include <utility>

#define __CUDACC__
#define __global__
#define __device__
#define __constant__
#define __trap abort

static struct { unsigned x, y, z; } gridDim, blockDim, blockIdx, threadIdx;

template <class Type> static Type atomicAdd(Type *sum, Type amount) {
    return std::exchange(*sum, *sum + amount);
}

#define EACH_INDEX(index, size)                                                                    \
    for (index.z = 0; index.z < size.z; index.z++)                                                 \
        for (index.y = 0; index.y < size.y; index.y++)                                             \
            for (index.x = 0; index.x < size.x; index.x++)

// As a real driver does, this reads from each argument as many bytes as its parameter has.
template <class... Parameters, size_t... i>
static void run_threads(void (*kernel)(Parameters...), void **arguments,
                        std::index_sequence<i...>) {
    EACH_INDEX(blockIdx, gridDim) {
        EACH_INDEX(threadIdx, blockDim) {
            kernel(*(Parameters *)arguments[i]...);
        }
    }
}

template <class... Parameters>
static void run_threads(void (*kernel)(Parameters...), void **arguments) {
    run_threads(kernel, arguments, std::index_sequence_for<Parameters...>());
}

#define RUNS_ON_HOST(kernel)                                                                       \
    extern "C" void run_##kernel(const unsigned *grid, const unsigned *block, void **arguments) {  \
        gridDim = {grid[0], grid[1], grid[2]}, blockDim = {block[0], block[1], block[2]};          \
        run_threads(kernel, arguments);                                                            \
    }
