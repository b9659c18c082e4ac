// ksweep's own kernels, in the words that each language's builtin_prelude defines. Memory comes as
// a pointer and an offset in bytes. A `report` is a check_report of
// worker/device/builtin_kernels.c.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long u64;
// Unrolled, these loops would be the slowest thing that a typical run compiles.
#define EACH(i, count) _Pragma("unroll 1") for (u64 i = FIRST; i < count; i += STRIDE)
#define LEADS (THREAD == 0)
#define AT(type, memory) ((GLOBAL type *)(memory + memory##_offset))

KERNEL ks_nothing(void) {
}

enum { STARTED, GAVE_UP_AT };

// Waits, for some milliseconds at most, until `wanted` blocks have started.
FUNCTION void meet(volatile GLOBAL u32 *blocks, u32 wanted) {
#if !IS_GPU
    u32 started = atomic_add(blocks + STARTED, 1u) + 1;
    for (u32 i = 0; i < 1 << 25 && started < wanted; i++)
        started = blocks[STARTED];
    if (started < wanted)
        atomic_cmpxchg(blocks + GAVE_UP_AT, 0u, started);
#endif
}

// An index that the compiler cannot know keeps the array out of registers.
KERNEL ks_poison_private(u64 word, GLOBAL u8 *blocks, u64 blocks_offset, u64 wanted) {
    volatile u32 words[IS_GPU ? 240 : 1 << 14];
#pragma unroll 1
    for (u32 i = 0; i < sizeof words / sizeof *words; i++)
        words[i + (word >> 32)] = word;
    meet(AT(u32, blocks), wanted);
}

KERNEL ks_poison_shared(SHARED_PARAMETER u64 count, u64 word, GLOBAL u8 *blocks, u64 blocks_offset,
                        u64 wanted) {
#pragma unroll 1
    for (u32 i = THREAD; i < count; i += THREADS)
        ((volatile IN_SHARED u32 *)shared_words)[i] = word;
    meet(AT(u32, blocks), wanted);
}

#if OWN_MEMORY
// The store never happens, but the compiler cannot know that.
KERNEL ks_read(GLOBAL u8 *data, u64 data_offset, u64 size) {
    u32 seen = 0;
    EACH(i, size / 16) {
        uint4 value = AT(uint4, data)[i];
        seen |= value.x | value.y | value.z | value.w;
    }
    if (seen == 0xffffffff)
        *AT(u32, data) = 0;
}
#endif

#if OWN_MEMORY && HAS_DOUBLE
enum { FINISHED, FAILED, MAX_ERROR };

FUNCTION void finish(GLOBAL u32 *report, bool failed) {
    if (failed)
        report[FAILED] = 1;
    if (LEADS)
        atomic_add(&report[FINISHED], 1u);
}

FUNCTION u32 difference_of(uint4 x, uint4 y) {
    return (x.x ^ y.x) | (x.y ^ y.y) | (x.z ^ y.z) | (x.w ^ y.w);
}

// `guards` has the bytes before the elements, and then those behind them. Of the elements, the
// first `kept` bytes must be as in `initial`.
KERNEL ks_unchanged(GLOBAL u8 *report, u64 report_offset, GLOBAL u8 *actual, u64 actual_offset,
                    GLOBAL u8 *initial, u64 initial_offset, GLOBAL u8 *guards, u64 guards_offset,
                    u64 front, u64 size, u64 back, u64 kept) {
    u32 difference = 0;
    EACH(i, kept / 16)
        difference |= difference_of(AT(uint4, actual)[i], AT(uint4, initial)[i]);
    EACH(i, kept % 16)
        difference |= AT(u8, actual)[kept - 1 - i] ^ AT(u8, initial)[kept - 1 - i];
    EACH(i, front + back)
        difference |= (AT(u8, actual) - front)[i < front ? i : size + i] ^ AT(u8, guards)[i];
    finish(AT(u32, report), difference != 0);
}

FUNCTION u64 load(GLOBAL u8 *elements, u64 i, u32 size) {
    return size == 4   ? ((GLOBAL u32 *)elements)[i]
           : size == 8 ? ((GLOBAL u64 *)elements)[i]
           : size == 2 ? ((GLOBAL u16 *)elements)[i]
                       : elements[i];
}

// Fails if any element is still its poison.
KERNEL ks_written(GLOBAL u8 *report, u64 report_offset, GLOBAL u8 *actual, u64 actual_offset,
                  GLOBAL u8 *poison, u64 poison_offset, u64 count, u64 size) {
    bool failed = false;
    EACH(i, count)
        failed |= load(AT(u8, actual), i, size) == load(AT(u8, poison), i, size);
    finish(AT(u32, report), failed);
}

// `digits` tells the real types apart.
FUNCTION double real_of(u64 bits, u32 digits) {
    if (digits == 53)
        return as_double((long)bits);
    if (digits == 4) { // fp8_e4m3, which has no infinity
        u32 rest = (u32)bits & 0x7f;
        float size = rest == 0x7f ? as_float(0x7fc00000)
                     : rest >> 3  ? as_float((rest << 20) + (120 << 23))
                                  : rest / 512.0f;
        return bits & 0x80 ? -size : size;
    }
    if (digits == 3) // fp8_e5m2 is the upper byte of a half
        bits <<= 8;
    else if (digits != 11)
        return as_float((u32)bits << (digits == 8 ? 16 : 0));
    u32 sign = ((u32)bits & 0x8000) << 16, rest = ((u32)bits & 0x7fff) << 13;
    if (rest >= 0x7c00 << 13)
        return as_float(sign | rest | 0x7f800000);
    double size = rest >> 23 ? (double)as_float(rest + (112 << 23)) : (rest >> 13) / 16777216.0;
    return sign ? -size : size;
}

// Passing here must mean passing in compare.c. What fails here is looked at again there.
KERNEL ks_compare(GLOBAL u8 *report, u64 report_offset, GLOBAL u8 *actual, u64 actual_offset,
                  GLOBAL u8 *wanted, u64 wanted_offset, GLOBAL u8 *mask, u64 mask_offset,
                  u64 has_mask, u64 count, u64 size, u64 digits, u64 sign_bit, u64 is_complex,
                  double rtol, double atol) {
    LOCAL u32 block_error;
    if (LEADS)
        block_error = 0;
    BARRIER;
    bool failed = false;
    double max_error = 0;
    const u32 per_chunk = sizeof(uint4) / (u32)size;
    const u64 chunks = (count + per_chunk - 1) / per_chunk;
    EACH(chunk, chunks) {
        u64 end = (chunk + 1) * per_chunk;
        if (end <= count && !difference_of(AT(uint4, actual)[chunk], AT(uint4, wanted)[chunk]))
            continue;

#pragma unroll 1
        for (u64 i = end - per_chunk; i < end && i < count; i++) {
            u64 a = load(AT(u8, actual), i, size), b = load(AT(u8, wanted), i, size);
            if (a == b || (has_mask && !AT(u8, mask)[i]))
                continue;
            double error, magnitude;
            if (digits) {
                double x = real_of(a, digits), y = real_of(b, digits);
                if (x != x && y != y)
                    continue;
                error = fabs(x - y);
                magnitude = fabs(y);
                if (is_complex && !(has_mask && !AT(u8, mask)[i ^ 1])) {
                    double other = fabs(real_of(load(AT(u8, wanted), i ^ 1, size), digits));
                    magnitude = other > magnitude ? other : magnitude;
                }
            } else {
                a ^= sign_bit, b ^= sign_bit; // which keeps their order and their distance
                error = (double)(a > b ? a - b : b - a);
                magnitude = (double)(b > sign_bit ? b - sign_bit : sign_bit - b);
            }
            // The second test fails for an infinite or NaN reference, whatever the tolerance.
            failed |= !(error <= atol + rtol * magnitude && magnitude - magnitude == 0);
            max_error = error > max_error ? error : max_error;
        }
    }
    if (max_error > 0)
        atomic_max(&block_error, as_uint((float)max_error));
    BARRIER;
    if (LEADS && block_error)
        atomic_max(&AT(u32, report)[MAX_ERROR], block_error);
    finish(AT(u32, report), failed);
}
#endif
