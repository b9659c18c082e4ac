// Kernels that need tensor maps or clusters. Each doubles its input.
#include <cooperative_groups.h>
#include <cuda.h>

enum { ROWS = 8, COLUMNS = 32 }; // of a box, which a block of as many threads handles

static __device__ unsigned shared_address(const void *pointer) {
    return (unsigned)__cvta_generic_to_shared(pointer);
}

// Returns this thread's element of the block's box. A swizzle of 128 bytes moves each group of four
// floats, by the number of its row.
static __device__ float load(const CUtensorMap *map, bool is_swizzled) {
    alignas(1024) __shared__ float box[ROWS][COLUMNS];
    __shared__ unsigned long long barrier;
    unsigned at = shared_address(&barrier), x = threadIdx.x, y = threadIdx.y;
    if (x + y == 0) {
        asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(at));
        asm volatile("fence.proxy.async;");
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(at),
                     "n"(sizeof box));
        asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
                     "[%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(box)),
                     "l"(map), "r"(blockIdx.x * COLUMNS), "r"(blockIdx.y * ROWS), "r"(at)
                     : "memory");
    }
    __syncthreads();
    asm volatile("{ .reg .pred done; wait: mbarrier.try_wait.parity.shared.b64 done, [%0], 0; "
                 "@!done bra wait; }" ::"r"(at)
                 : "memory");
    return box[y][is_swizzled ? x ^ 4 * y : x];
}

static __device__ unsigned position() {
    return (blockIdx.y * ROWS + threadIdx.y) * gridDim.x * COLUMNS + blockIdx.x * COLUMNS +
           threadIdx.x;
}

__global__ void loads(const __grid_constant__ CUtensorMap in, float *out, int is_swizzled) {
    out[position()] = 2 * load(&in, is_swizzled);
}

__global__ void loads_by_address(const CUtensorMap *in, float *out) {
    out[position()] = 2 * load(in, false);
}

struct job {
    float *out;
    CUtensorMap in;
};

__global__ void loads_from_struct(const __grid_constant__ job job) {
    job.out[position()] = 2 * load(&job.in, false);
}

__global__ void stores(const float *in, const __grid_constant__ CUtensorMap out) {
    alignas(1024) __shared__ float box[ROWS][COLUMNS];
    box[threadIdx.y][threadIdx.x] = 2 * in[position()];
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    if (threadIdx.x + threadIdx.y == 0) {
        asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                     :
                     : "l"(&out), "r"(blockIdx.x * COLUMNS), "r"(blockIdx.y * ROWS),
                       "r"(shared_address(box))
                     : "memory");
        asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
    }
}

// The factor 2 comes from the last block of the cluster, if the cluster has that many blocks.
static __device__ void double_in_cluster(const float *in, float *out, unsigned blocks) {
    __shared__ float factor;
    cooperative_groups::cluster_group cluster = cooperative_groups::this_cluster();
    factor = cluster.block_rank() + 1 == blocks ? 2 : 0;
    cluster.sync();
    out[position()] = *cluster.map_shared_rank(&factor, cluster.num_blocks() - 1) * in[position()];
    cluster.sync();
}

__global__ void clustered(const float *in, float *out, int blocks) {
    double_in_cluster(in, out, blocks);
}

__global__ void __cluster_dims__(2, 1, 1) in_pairs(const float *in, float *out) {
    double_in_cluster(in, out, 2);
}
