// The kernel that measures the tensor cores' ceiling. It multiplies matrices of ones, so the sum of
// a thread's accumulators is its number of multiply-adds. fp8 accumulates with only 14 bits, which
// allows 256 steps.
typedef unsigned int u32;

// ONES is a register full of ones. DEPTH is how many elements fill 32 bytes.
#if defined(TYPE_half)
#define INPUT "f16"
#define ONES 0x3c003c00u
#define DEPTH "16"
#define SCALES ", 1, 1, 0"
#elif defined(TYPE_bfloat16)
#define INPUT "bf16"
#define ONES 0x3f803f80u
#define DEPTH "16"
#define SCALES ", 1, 1, 0"
#elif defined(TYPE_float)
#define INPUT "tf32"
#define ONES 0x3f800000u
#define DEPTH "8"
#define SCALES ", 1, 1"
#elif defined(TYPE_fp8_e4m3)
#define INPUT "e4m3"
#define ONES 0x38383838u
#define DEPTH "32"
#define SCALES ", 1, 1"
#elif defined(TYPE_fp8_e5m2)
#define INPUT "e5m2"
#define ONES 0x3c3c3c3cu
#define DEPTH "32"
#define SCALES ", 1, 1"
#elif defined(TYPE_int8) || defined(TYPE_uint8)
#define INPUT "s8"
#define ONES 0x01010101u
#define DEPTH "32"
#define SCALES ""
#endif

#if defined(TYPE_double)
typedef double sum;
#define SUM(x) "+d"(x)
#elif defined(TYPE_int8) || defined(TYPE_uint8)
typedef int sum;
#define SUM(x) "+r"(x)
#define TYPES ".s32.s8.s8"
#define SUM_TYPE ".s32"
#else
typedef float sum;
#define SUM(x) "+f"(x)
#define TYPES ".f32." INPUT "." INPUT
#define SUM_TYPE ".f32"
#endif

#define SUMS_4(d, i) SUM(d[i]), SUM(d[i + 1]), SUM(d[i + 2]), SUM(d[i + 3])
#define SUMS_16(d, i) SUMS_4(d, i), SUMS_4(d, i + 4), SUMS_4(d, i + 8), SUMS_4(d, i + 12)

#if defined(__CUDA_ARCH_FEAT_SM90_ALL) && !defined(TYPE_double)

// On Hopper, only wgmma reaches the peak. Four warps multiply 64 rows in their registers by 128
// columns in shared memory.
FUNCTION u32 multiply(u32 steps) {
    enum { COLUMNS = 128, SWIZZLE_BYTES = 128, WORDS = COLUMNS * SWIZZLE_BYTES / 4, SUMS = 64 };
    enum { IN_FLIGHT = 16 };
    __shared__ __align__(1024) u32 tile[WORDS];
    for (u32 i = threadIdx.x; i < WORDS; i += blockDim.x)
        tile[i] = ONES;
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    // The address and two strides, in units of 16 bytes, and the code of the swizzle.
    unsigned long long descriptor = (__cvta_generic_to_shared(tile) & 0x3ffff) >> 4 | 1ull << 16 |
                                    (8ull * SWIZZLE_BYTES >> 4) << 32 | 1ull << 62;
    u32 a0 = tile[0], a1 = tile[1], a2 = tile[2], a3 = tile[3];
    sum d[SUMS];
    UNROLLED for (int i = 0; i < SUMS; i++) d[i] = 0;
    _Pragma("unroll 1") for (u32 step = 0; step < steps; step += IN_FLIGHT) {
        UNROLLED for (int i = 0; i < SUMS; i++) asm volatile("" : SUM(d[i])::"memory");
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
        UNROLLED for (int i = 0; i < IN_FLIGHT; i++) asm volatile(
            "wgmma.mma_async.sync.aligned.m64n128k" DEPTH TYPES
            "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18,"
            "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35,"
            "%36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52,"
            "%53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63},"
            "{%64, %65, %66, %67}, %68, 1" SCALES ";" : SUMS_16(d, 0),
            SUMS_16(d, 16), SUMS_16(d, 32), SUMS_16(d, 48) : "r"(a0), "r"(a1), "r"(a2), "r"(a3),
            "l"(descriptor));
        asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
        // The other warps keep the tensor cores busy during this wait.
        asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
        UNROLLED for (int i = 0; i < SUMS; i++) asm volatile("" : SUM(d[i])::"memory");
    }
    sum done = 0;
    UNROLLED for (int i = 0; i < SUMS; i++) done += d[i];
    return (u32)done;
}

#else

// The widest mma.sync that the GPU has. Some use only two of the four sums.
FUNCTION void multiply_once(sum (&d)[4]) {
#if defined(TYPE_double) && __CUDA_ARCH__ >= 900
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
                 "{%0, %1, %2, %3}, {%4, %4, %4, %4}, {%4, %4}, {%0, %1, %2, %3};"
                 : SUMS_4(d, 0)
                 : "d"(1.0));
#elif defined(TYPE_double)
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%4}, {%4}, {%0, %1};"
                 : SUMS_4(d, 0)
                 : "d"(1.0));
#elif __CUDA_ARCH__ >= 800
    asm volatile("mma.sync.aligned.m16n8k" DEPTH ".row.col" TYPES SUM_TYPE
                 "{%0, %1, %2, %3}, {%4, %4, %4, %4}, {%4, %4}, {%0, %1, %2, %3};"
                 : SUMS_4(d, 0)
                 : "r"(ONES));
#elif defined(TYPE_half)
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
                 "{%0, %1, %2, %3}, {%4, %4}, {%4}, {%0, %1, %2, %3};"
                 : SUMS_4(d, 0)
                 : "r"(ONES));
#else
    asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%4}, {%4}, {%0, %1};"
                 : SUMS_4(d, 0)
                 : "r"(ONES));
#endif
}

// The chains hide the latency. They start at different values, so the compiler cannot merge them.
FUNCTION u32 multiply(u32 steps) {
    enum { CHAINS = 8, UNROLL = 4 };
    sum d[CHAINS][4];
    UNROLLED for (int c = 0; c < CHAINS; c++) d[c][0] = d[c][1] = d[c][2] = d[c][3] = -c;
    _Pragma("unroll 1") for (u32 step = 0; step < steps; step += UNROLL)
        UNROLLED for (int i = 0; i < UNROLL * CHAINS; i++) multiply_once(d[i % CHAINS]);
    sum done = 0;
    UNROLLED for (int c = 0; c < CHAINS; c++) done += d[c][0] + d[c][1] + d[c][2] + d[c][3] + 4 * c;
    return (u32)done;
}

#endif

// The parameters are those of backend/api/embedded/ceiling.cl.
KERNEL ks_ceiling(u32, u32 *, u32 *, u32 *results, u32, u32 steps, u32, u32) {
    results[GLOBAL_ID] = multiply(steps);
}
