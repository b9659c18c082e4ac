// c = a * b in single precision. Matrices lie row by row: a is m by k, b is k by n.
//
// A block makes BLOCK_M by BLOCK_N elements of c. It goes along k, BLOCK_K at a time, with a tile
// of a and one of b in shared memory, so that each element fetched serves a whole row or column of
// the block. A thread keeps THREAD_M by THREAD_N sums in registers, so that each element it reads
// from a tile serves a row or column of those. Larger tiles reuse more, and leave fewer threads.
const int DOWN = BLOCK_M / THREAD_M, ACROSS = BLOCK_N / THREAD_N, THREADS = DOWN * ACROSS;

// VECTOR floats, which one instruction moves.
struct alignas(VECTOR * sizeof(float)) Pack {
    float at[VECTOR];
};

// A thread's share of a tile, on its way from global to shared memory.
template <int ROWS, int COLUMNS> struct Share {
    static const int PACKS = ROWS * COLUMNS / (VECTOR * THREADS);
    Pack packs[PACKS];

    static __device__ unsigned row(int i) {
        return (i * THREADS + threadIdx.x) * VECTOR / COLUMNS;
    }
    static __device__ unsigned column(int i) {
        return (i * THREADS + threadIdx.x) * VECTOR % COLUMNS;
    }
    __device__ void fetch(const float *corner, int pitch) {
#pragma unroll
        for (int i = 0; i < PACKS; i++)
            packs[i] = *(const Pack *)&corner[row(i) * pitch + column(i)];
    }
};

// Where the i-th of a thread's rows or columns lies in the block. If they are adjacent,
// neighbouring threads read far apart and meet in the same banks; SPREAD deals them out a pack at a
// time.
__device__ int place(int i, int each, int thread, int threads) {
    return SPREAD ? (i / VECTOR * threads + thread) * VECTOR + i % VECTOR : thread * each + i;
}

__global__ void __launch_bounds__(THREADS)
    gemm(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c, int n,
         int k) {
    // The tile of a is transposed, so that both are read along rows. It is written down columns,
    // which PADDING moves into different banks.
    __shared__ __align__(16) float a_tile[BLOCK_K][BLOCK_M + PADDING];
    __shared__ __align__(16) float b_tile[BLOCK_K][BLOCK_N];
    Share<BLOCK_M, BLOCK_K> a_share;
    Share<BLOCK_K, BLOCK_N> b_share;
    float sums[THREAD_M][THREAD_N] = {};
    int x = threadIdx.x % ACROSS, y = threadIdx.x / ACROSS;
    a += blockIdx.y * BLOCK_M * k;
    b += blockIdx.x * BLOCK_N;
    c += blockIdx.y * BLOCK_M * n + blockIdx.x * BLOCK_N;

    if (PREFETCH)
        a_share.fetch(a, k), b_share.fetch(b, n);
#pragma unroll 1
    for (int start = 0; start < k; start += BLOCK_K) {
        if (!PREFETCH)
            a_share.fetch(a + start, k), b_share.fetch(b + start * n, n);
#pragma unroll
        for (int i = 0; i < a_share.PACKS; i++)
            for (int v = 0; v < VECTOR; v++)
                a_tile[a_share.column(i) + v][a_share.row(i)] = a_share.packs[i].at[v];
#pragma unroll
        for (int i = 0; i < b_share.PACKS; i++)
            *(Pack *)&b_tile[b_share.row(i)][b_share.column(i)] = b_share.packs[i];
        __syncthreads();

        // The next tiles can travel while these are multiplied, at the price of registers.
        int next = start + BLOCK_K;
        if (PREFETCH && next < k)
            a_share.fetch(a + next, k), b_share.fetch(b + next * n, n);
        const int AT_ONCE = UNROLL;
#pragma unroll AT_ONCE
        for (int depth = 0; depth < BLOCK_K; depth++) {
            Pack left[THREAD_M / VECTOR], top[THREAD_N / VECTOR];
            for (int i = 0; i < THREAD_M; i += VECTOR)
                left[i / VECTOR] = *(Pack *)&a_tile[depth][place(i, THREAD_M, y, DOWN)];
            for (int j = 0; j < THREAD_N; j += VECTOR)
                top[j / VECTOR] = *(Pack *)&b_tile[depth][place(j, THREAD_N, x, ACROSS)];
#pragma unroll
            for (int i = 0; i < THREAD_M; i++)
                for (int j = 0; j < THREAD_N; j++)
                    sums[i][j] += left[i / VECTOR].at[i % VECTOR] * top[j / VECTOR].at[j % VECTOR];
        }
        __syncthreads();
    }

#pragma unroll
    for (int i = 0; i < THREAD_M; i++)
        for (int j = 0; j < THREAD_N; j += VECTOR) {
            Pack pack;
            for (int v = 0; v < VECTOR; v++)
                pack.at[v] = sums[i][j + v];
            *(Pack *)&c[place(i, THREAD_M, y, DOWN) * n + place(j, THREAD_N, x, ACROSS)] = pack;
        }
}
