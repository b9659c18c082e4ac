// c = a * b' from tiles in shared memory, with nothing that needs a Hopper GPU.
#include <cuda_bf16.h>
#include <mma.h>

enum { TILE = 128, DEPTH = 32, THREADS = 256, PITCH = DEPTH + 8 }; // padded against bank conflicts

typedef __nv_bfloat16 slice[TILE][PITCH];

static __device__ void load_slice(slice &to, const __nv_bfloat16 *from, int k) {
    for (int i = 8 * threadIdx.x; i < TILE * DEPTH; i += 8 * THREADS)
        *(uint4 *)&to[i / DEPTH][i % DEPTH] = *(const uint4 *)&from[i / DEPTH * k + i % DEPTH];
}

// Calls work(a, b) for each pair of slices of the block's tile.
template <class function>
static __device__ void for_slices(const __nv_bfloat16 *a, const __nv_bfloat16 *b, int k,
                                  function work) {
    __shared__ __align__(32) slice a_slice, b_slice;
    for (int depth = 0; depth < k; depth += DEPTH) {
        load_slice(a_slice, a + (size_t)blockIdx.y * TILE * k + depth, k);
        load_slice(b_slice, b + (size_t)blockIdx.x * TILE * k + depth, k);
        __syncthreads();
        work(a_slice, b_slice);
        __syncthreads();
    }
}

// Each thread computes 8 x 8 sums with ordinary arithmetic.
__global__ void __launch_bounds__(THREADS)
    plain(const __nv_bfloat16 *a, const __nv_bfloat16 *b, __nv_bfloat16 *c, int n, int k) {
    const int x = threadIdx.x % 16, y = threadIdx.x / 16;
    float sums[8][8] = {};
    for_slices(a, b, k, [&](const slice &a_slice, const slice &b_slice) {
        for (int depth = 0; depth < DEPTH; depth++)
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 8; j++)
                    sums[i][j] +=
                        (float)a_slice[y + 16 * i][depth] * (float)b_slice[x + 16 * j][depth];
    });
    c += (size_t)(blockIdx.y * TILE + y) * n + blockIdx.x * TILE + x;
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++)
            c[16 * (i * n + j)] = sums[i][j];
}

// Each warp computes 32 x 64 sums on the tensor cores, in fragments of 16 x 16.
__global__ void __launch_bounds__(THREADS)
    warps(const __nv_bfloat16 *a, const __nv_bfloat16 *b, __nv_bfloat16 *c, int n, int k) {
    using namespace nvcuda::wmma;
    const int warp = threadIdx.x / 32, top = warp / 2 * 32, left = warp % 2 * 64;
    fragment<accumulator, 16, 16, 16, float> sums[8];
    for (auto &sum : sums)
        fill_fragment(sum, 0);
    for_slices(a, b, k, [&](const slice &a_slice, const slice &b_slice) {
        fragment<matrix_a, 16, 16, 16, __nv_bfloat16, row_major> a_parts[2];
        fragment<matrix_b, 16, 16, 16, __nv_bfloat16, col_major> b_parts[4];
        for (int depth = 0; depth < DEPTH; depth += 16) {
            for (int i = 0; i < 2; i++)
                load_matrix_sync(a_parts[i], &a_slice[top + 16 * i][depth], PITCH);
            for (int i = 0; i < 4; i++)
                load_matrix_sync(b_parts[i], &b_slice[left + 16 * i][depth], PITCH);
            for (int i = 0; i < 8; i++)
                mma_sync(sums[i], a_parts[i / 4], b_parts[i % 4], sums[i]);
        }
    });
    __shared__ __align__(32) float unrounded[THREADS / 32][16 * 16];
    c += (size_t)(blockIdx.y * TILE + top) * n + blockIdx.x * TILE + left;
#pragma unroll
    for (int i = 0; i < 8; i++) {
        store_matrix_sync(unrounded[warp], sums[i], 16, mem_row_major);
        __syncwarp();
        for (int j = threadIdx.x % 32; j < 16 * 16; j += 32)
            c[(i / 4 * 16 + j / 16) * n + i % 4 * 16 + j % 16] = unrounded[warp][j];
        __syncwarp();
    }
}
