// gemm.cu in OpenCL.
enum { DOWN = BLOCK_M / THREAD_M, ACROSS = BLOCK_N / THREAD_N, THREADS = DOWN * ACROSS };
enum { A_PACKS = BLOCK_M * BLOCK_K / (VECTOR * THREADS) };
enum { B_PACKS = BLOCK_K * BLOCK_N / (VECTOR * THREADS) };

typedef struct __attribute__((aligned(VECTOR * sizeof(float)))) {
    float at[VECTOR];
} Pack;

// Where the i-th pack of this thread's share lies in a tile.
uint row(int i, int columns) {
    return (i * THREADS + (uint)get_local_id(0)) * VECTOR / columns;
}

uint column(int i, int columns) {
    return (i * THREADS + (uint)get_local_id(0)) * VECTOR % columns;
}

void fetch(Pack *share, int packs, int columns, __global const float *corner, int pitch) {
    for (int i = 0; i < packs; i++)
        share[i] = *(__global const Pack *)&corner[row(i, columns) * pitch + column(i, columns)];
}

int place(int i, int each, int thread, int threads) {
    return SPREAD ? (i / VECTOR * threads + thread) * VECTOR + i % VECTOR : thread * each + i;
}

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
gemm(__global const float *restrict a, __global const float *restrict b, __global float *restrict c,
     int n, int k) {
    __local float a_tile[BLOCK_K][BLOCK_M + PADDING] __attribute__((aligned(16)));
    __local float b_tile[BLOCK_K][BLOCK_N] __attribute__((aligned(16)));
    Pack a_share[A_PACKS], b_share[B_PACKS];
    float sums[THREAD_M][THREAD_N] = {{0}};
    int x = get_local_id(0) % ACROSS, y = get_local_id(0) / ACROSS;
    a += get_group_id(1) * BLOCK_M * k;
    b += get_group_id(0) * BLOCK_N;
    c += get_group_id(1) * BLOCK_M * n + get_group_id(0) * BLOCK_N;

    if (PREFETCH) {
        fetch(a_share, A_PACKS, BLOCK_K, a, k);
        fetch(b_share, B_PACKS, BLOCK_N, b, n);
    }
#pragma unroll 1
    for (int start = 0; start < k; start += BLOCK_K) {
        if (!PREFETCH) {
            fetch(a_share, A_PACKS, BLOCK_K, a + start, k);
            fetch(b_share, B_PACKS, BLOCK_N, b + start * n, n);
        }
        for (int i = 0; i < A_PACKS; i++)
            for (int v = 0; v < VECTOR; v++)
                a_tile[column(i, BLOCK_K) + v][row(i, BLOCK_K)] = a_share[i].at[v];
        for (int i = 0; i < B_PACKS; i++)
            *(__local Pack *)&b_tile[row(i, BLOCK_N)][column(i, BLOCK_N)] = b_share[i];
        barrier(CLK_LOCAL_MEM_FENCE);

        int next = start + BLOCK_K;
        if (PREFETCH && next < k) {
            fetch(a_share, A_PACKS, BLOCK_K, a + next, k);
            fetch(b_share, B_PACKS, BLOCK_N, b + next * n, n);
        }
#pragma unroll UNROLL
        for (int depth = 0; depth < BLOCK_K; depth++) {
            Pack left[THREAD_M / VECTOR], top[THREAD_N / VECTOR];
            for (int i = 0; i < THREAD_M; i += VECTOR)
                left[i / VECTOR] = *(__local Pack *)&a_tile[depth][place(i, THREAD_M, y, DOWN)];
            for (int j = 0; j < THREAD_N; j += VECTOR)
                top[j / VECTOR] = *(__local Pack *)&b_tile[depth][place(j, THREAD_N, x, ACROSS)];
#pragma unroll
            for (int i = 0; i < THREAD_M; i++)
                for (int j = 0; j < THREAD_N; j++)
                    sums[i][j] += left[i / VECTOR].at[i % VECTOR] * top[j / VECTOR].at[j % VECTOR];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

#pragma unroll
    for (int i = 0; i < THREAD_M; i++)
        for (int j = 0; j < THREAD_N; j++)
            c[place(i, THREAD_M, y, DOWN) * n + place(j, THREAD_N, x, ACROSS)] = sums[i][j];
}
