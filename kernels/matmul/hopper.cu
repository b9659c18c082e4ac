// c = a * b' with Hopper's tensor cores and copy engine.
//
// A block computes tiles of 128 x BLOCK_N. One thread loads slices of a and b into a ring of STAGES
// places in shared memory. Two warpgroups each multiply 64 rows. The CLUSTER blocks of a cluster
// have tiles above each other, so each loads only a part of b, and sends it to all of them.
#include "hopper.cuh"

enum { BLOCK_M = 128, BLOCK_K = 64, GROUPS = 2, GROUP_M = BLOCK_M / GROUPS, BOX_N = 64 };

struct shared_memory {
    __nv_bfloat16 a[STAGES][BLOCK_M][BLOCK_K], b[STAGES][BLOCK_N][BLOCK_K];
    __nv_bfloat16 c[GROUPS][BOXES][GROUP_M][BOX_N]; // a ring of boxes on their way out
    barrier full[STAGES], empty[STAGES];
};

struct ring_position {
    unsigned stage = 0, parity = 0;

    __device__ void advance() {
        parity ^= stage + 1 == STAGES;
        stage = stage + 1 == STAGES ? 0 : stage + 1;
    }
};

// Calls work(row, column) for each of the block's tiles. Tiles are numbered in bands of BAND rows,
// so that those in flight share most of their operands in the L2 cache.
template <class function> static __device__ void for_tiles(int m, int n, function work) {
    const unsigned band_rows = BAND / BLOCK_M, columns = n / BLOCK_N;
    for (unsigned tile = blockIdx.x; tile < m / BLOCK_M * columns; tile += gridDim.x) {
        unsigned band = tile / (band_rows * columns), within = tile % (band_rows * columns);
        work((band * band_rows + within % band_rows) * BLOCK_M, within / band_rows * BLOCK_N);
    }
}

static __device__ void load_tile(shared_memory &shared, ring_position &at, const CUtensorMap &a,
                                 const CUtensorMap &b, int row, int column, int k) {
    const int part = blockIdx.x % CLUSTER * (BLOCK_N / CLUSTER);
    for (int depth = 0; depth < k; depth += BLOCK_K, at.advance()) {
        barrier &full = shared.full[at.stage];
        shared.empty[at.stage].wait(at.parity ^ 1);
        full.arrive_and_expect(sizeof shared.a[0] + sizeof shared.b[0]);
        load_box<1>(shared.a[at.stage], a, row, depth, full);
        load_box<CLUSTER>(shared.b[at.stage][part], b, column + part, depth, full);
    }
}

// Every block of the cluster writes to this stage, so each must hear that it is free.
static __device__ void release(shared_memory &shared, unsigned stage) {
    if (threadIdx.x % 128 < CLUSTER)
        shared.empty[stage].arrive_in(threadIdx.x % 128);
}

static __device__ void multiply_tile(shared_memory &shared, ring_position &at, unsigned group,
                                     int k, float (&sums)[BLOCK_N / 2]) {
    // With several stages, one slice's products start before those of the last have ended.
    constexpr bool overlaps = STAGES > 1;
    unsigned previous = 0;
    for (int depth = 0; depth < k; depth += BLOCK_K, at.advance()) {
        shared.full[at.stage].wait(at.parity);
        begin_products();
#pragma unroll
        for (int i = 0; i < BLOCK_K; i += 16)
            multiply(sums, &shared.a[at.stage][group * GROUP_M][i], &shared.b[at.stage][0][i],
                     depth + i);
        end_products();
        wait_for_products<overlaps>();
        if (depth || !overlaps)
            release(shared, previous);
        previous = at.stage;
    }
    wait_for_products<0>();
    claim(sums);
    if (overlaps)
        release(shared, previous);
}

// The sums go through shared memory, box by box. The last stores overlap the next tile's products.
static __device__ void store_tile(shared_memory &shared, const CUtensorMap &c, unsigned group,
                                  int row, int column, const float *sums) {
    const unsigned lane = threadIdx.x % 32, own_row = threadIdx.x % 128 / 32 * 16 + lane % 16;
    const bool leads = threadIdx.x % 128 == 0;
#pragma unroll
    for (int i = 0; i < BLOCK_N / BOX_N; i++) {
        auto &box = shared.c[group][i % BOXES];
        if (leads)
            wait_for_stores<BOXES - 1>();
        sync_warpgroup(group);
#pragma unroll
        for (int j = 0; j < BOX_N / 16; j++) {
            unsigned swizzled = (2 * j + lane / 16) ^ own_row % 8;
            store_fragment(&box[own_row][8 * swizzled], sums + BOX_N / 2 * i + 8 * j);
        }
        publish_shared();
        sync_warpgroup(group);
        if (leads)
            store_box(box, c, row + group * GROUP_M, column + i * BOX_N);
    }
}

__global__ void __launch_bounds__(128 * GROUPS + 32, 1)
    matmul(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
           const __grid_constant__ CUtensorMap c, int m, int n, int k) {
    extern __shared__ __align__(1024) unsigned char bytes[];
    shared_memory &shared = *reinterpret_cast<shared_memory *>(bytes);
    if (threadIdx.x < STAGES) {
        shared.full[threadIdx.x].init(1);
        shared.empty[threadIdx.x].init(GROUPS * CLUSTER);
        publish_shared();
    }
    sync_cluster();

    // The shuffle tells the compiler that a warp's threads all have one value.
    const unsigned group = __shfl_sync(~0U, threadIdx.x / 128, 0);
    ring_position at;
    if (group < GROUPS) {
        float sums[BLOCK_N / 2] = {};
        for_tiles(m, n, [&](int row, int column) {
            multiply_tile(shared, at, group, k, sums);
            store_tile(shared, c, group, row, column, sums);
        });
        wait_for_stores<0>();
    } else if (threadIdx.x == 128 * GROUPS) {
        for_tiles(m, n, [&](int row, int column) { load_tile(shared, at, a, b, row, column, k); });
    }
    sync_cluster(); // other blocks may still arrive at this one's barriers
}
