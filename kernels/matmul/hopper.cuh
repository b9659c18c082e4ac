// The Hopper instructions that hopper.cu uses. NVIDIA's PTX manual describes each one.
#include <cuda.h>
#include <cuda_bf16.h>

static __device__ unsigned shared_address(const void *pointer) {
    return (unsigned)__cvta_generic_to_shared(pointer);
}

static __device__ void sync_cluster() {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// The 128 threads of one warpgroup wait for each other. Barrier 0 belongs to the whole block.
static __device__ void sync_warpgroup(unsigned group) {
    asm volatile("bar.sync %0, 128;" ::"r"(group + 1) : "memory");
}

// A barrier in shared memory. Its phase ends when all arrivals and all expected bytes have come.
struct barrier {
    unsigned long long state;

    __device__ void init(unsigned arrivals) {
        asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(this)),
                     "r"(arrivals));
    }

    __device__ void arrive_and_expect(unsigned bytes) {
        asm volatile(
            "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(this)),
            "r"(bytes)
            : "memory");
    }

    // Arrives at the barrier that lies at the same place in that block of the cluster.
    __device__ void arrive_in(unsigned block) {
        asm volatile(
            "{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1; "
            "mbarrier.arrive.shared::cluster.b64 _, [remote]; }" ::"r"(shared_address(this)),
            "r"(block)
            : "memory");
    }

    __device__ void wait(unsigned parity) {
        asm volatile(
            "{ .reg .pred done; again: mbarrier.try_wait.parity.shared.b64 done, [%0], %1; "
            "@!done bra again; }" ::"r"(shared_address(this)),
            "r"(parity)
            : "memory");
    }
};

// Starts to copy a box into this block, or into each of the cluster's `blocks`.
template <int blocks>
static __device__ void load_box(void *to, const CUtensorMap &map, int row, int column,
                                barrier &done) {
#define LOAD "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
    if (blocks == 1)
        asm volatile(LOAD " [%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(to)), "l"(&map),
                     "r"(column), "r"(row), "r"(shared_address(&done))
                     : "memory");
    else
        asm volatile(
            LOAD ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(to)),
            "l"(&map), "r"(column), "r"(row), "r"(shared_address(&done)),
            "h"((unsigned short)((1 << blocks) - 1))
            : "memory");
}

static __device__ void store_box(const void *from, const CUtensorMap &map, int row, int column) {
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3]; "
                 "cp.async.bulk.commit_group;" ::"l"(&map),
                 "r"(column), "r"(row), "r"(shared_address(from))
                 : "memory");
}

// Waits until at most `pending` of this thread's stores still have to read shared memory.
template <int pending> static __device__ void wait_for_stores() {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(pending) : "memory");
}

// Lets the copy engine see what this thread wrote to shared memory.
static __device__ void publish_shared() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// A warp rounds and stores 16 x 16 sums. Each thread gives 8 sums, and the address of half a row.
static __device__ void store_fragment(void *half_row, const float *sums) {
    unsigned pairs[4];
    for (int i = 0; i < 4; i++) {
        __nv_bfloat162 pair = __floats2bfloat162_rn(sums[2 * i], sums[2 * i + 1]);
        pairs[i] = reinterpret_cast<unsigned &>(pair);
    }
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                     shared_address(half_row)),
                 "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3])
                 : "memory");
}

// Describes a matrix with swizzled rows of 128 bytes. Addresses count in units of 16 bytes.
static __device__ unsigned long long describe(const void *matrix) {
    const unsigned long long swizzle = 1, eight_rows = 8 * 128 / 16;
    return swizzle << 62 | eight_rows << 32 | (shared_address(matrix) & 0x3ffff) / 16;
}

// clang-format off
#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16(i + 16), SUMS_16(i + 32), SUMS_16(i + 48)
#define FIRST_64 \
    "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, " \
    "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, " \
    "%36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, " \
    "%53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define NEXT_64 \
    "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, " \
    "%81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, " \
    "%98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, %112, " \
    "%113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
// clang-format on

// A warpgroup starts sums = a * b', or sums += a * b'. `a` is 64 x 16, and `b` is 128 x 16.
static __device__ void multiply(float (&sums)[64], const void *a, const void *b, int adds) {
    asm volatile("{ .reg .pred adds; setp.ne.b32 adds, %66, 0; "
                 "wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 {" FIRST_64
                 "}, %64, %65, adds, 1, 1, 0, 0; }"
                 : SUMS_64(0)
                 : "l"(describe(a)), "l"(describe(b)), "r"(adds));
}

// The same for a `b` of 256 x 16.
static __device__ void multiply(float (&sums)[128], const void *a, const void *b, int adds) {
    asm volatile("{ .reg .pred adds; setp.ne.b32 adds, %130, 0; "
                 "wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 {" FIRST_64 ", " NEXT_64
                 "}, %128, %129, adds, 1, 1, 0, 0; }"
                 : SUMS_64(0), SUMS_64(64)
                 : "l"(describe(a)), "l"(describe(b)), "r"(adds));
}

static __device__ void begin_products() {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

static __device__ void end_products() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Waits until at most `pending` groups of products are still running.
template <int pending> static __device__ void wait_for_products() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(pending) : "memory");
}

// Keeps the compiler from reading the sums before this point.
template <int count> static __device__ void claim(float (&sums)[count]) {
#pragma unroll
    for (float &sum : sums)
        asm volatile("" : "+f"(sum)::"memory");
}
