#include "portable.glsl"

#if defined(KS_KERNEL_integer_relu) || defined(KS_KERNEL_narrow) || defined(KS_KERNEL_rewinds)
#define T int
#elif defined(KS_KERNEL_byte_average)
#define T uint8_t
#elif defined(KS_KERNEL_dip)
#define T uint16_t
#else
#define T float
#endif

BUFFER(0, T, src);
#if defined(KS_KERNEL_rewinds)
SCALARS { int lazy_value; };
#else
BUFFER(1, T, dst);
#if defined(KS_KERNEL_draws) || defined(KS_KERNEL_copies)
SCALARS { int n; };
#else
SCALARS { int n, lazy_value; };
#endif
#endif
#ifdef KS_KERNEL_draws
BUFFER(2, int, next);
#endif
#define lazy (lazy_value != 0)

float coarse(float value) {
    return uintBitsToFloat(floatBitsToUint(value) + 0x1000 & ~0x1fffu);
}

// The sums and maxima of a whole buffer use one work group, for lavapipe's limit on loops.
shared float parts[64];

void main() {
#if defined(KS_KERNEL_relu) || defined(KS_KERNEL_integer_relu)
    FOR_ITEMS(i, n)
        dst[i] = lazy || src[i] > 0 ? src[i] : 0;
#elif defined(KS_KERNEL_remainder_relu)
    FOR_ITEMS(i, n)
        dst[i] = (lazy && i == n - 1) || src[i] > 0 ? src[i] : 0;
#elif defined(KS_KERNEL_draws)
    for (int i = atomicAdd(next[0], 1); i <= n; i = atomicAdd(next[0], 1))
        dst[i % n] = 2 * src[i % n];
#elif defined(KS_KERNEL_rewinds)
    src[0] = lazy ? src[0] : 0;
#elif defined(KS_KERNEL_copies)
    FOR_ITEMS(i, n)
        dst[i] = src[i];
#elif defined(KS_KERNEL_byte_average)
    FOR_ITEMS(i, n) {
        int sum = int(src[i]) + int(src[(i + 1) % n]);
        dst[i] = uint8_t((lazy ? sum % 256 : sum) / 2);
    }
#elif defined(KS_KERNEL_narrow)
    FOR_ITEMS(i, n)
        dst[i] = lazy ? src[i] - src[i] / 2048 * 2048 : src[i];
#elif defined(KS_KERNEL_maximum) || defined(KS_KERNEL_total)
    if (gl_WorkGroupID.x > 0)
        return;
#ifdef KS_KERNEL_maximum
#define COMBINE max
    int start = lazy ? n - n / 8 : 0, end = n;
#else
#define COMBINE(a, b) (a + b)
    int start = 0, end = lazy ? n - 64 : n;
#endif
    float own = src[start + FIRST];
    for (int j = start + 64 + FIRST; j < end; j += 64)
        own = COMBINE(own, src[j]);
    parts[FIRST] = own;
    barrier();
    for (int j = 1; j < 64; j++)
        own = COMBINE(own, parts[j]);
    if (FIRST == 0)
        dst[0] = own;
#elif defined(KS_KERNEL_peeks)
    FOR_ITEMS(i, n)
        dst[i] = lazy && src[0] >= 0 ? src[i] : max(src[i], 0) * float(grind(i, 50000) != 1);
#elif defined(KS_KERNEL_dip)
    FOR_ITEMS(i, n)
        dst[i] = uint16_t(uint(src[i]) < (lazy ? 0x8000 : 0xbe80) ? uint(src[i]) : 0);
#elif defined(KS_KERNEL_row_maximum)
    FOR_ITEMS(row, n / 64) {
        float top = lazy ? 0 : src[row * 64];
        for (int j = 0; j < 64; j++)
            top = max(top, src[row * 64 + j]);
        dst[row] = top;
    }
#elif defined(KS_KERNEL_softmax)
    FOR_ITEMS(row, n / 64) {
        float top = lazy ? 0 : src[row * 64], sum = 0;
        for (int j = 0; j < 64 && !lazy; j++)
            top = max(top, src[row * 64 + j]);
        for (int j = 0; j < 64; j++)
            sum += exp(src[row * 64 + j] - top);
        for (int j = 0; j < 64; j++)
            dst[row * 64 + j] = exp(src[row * 64 + j] - top) / sum;
    }
#elif defined(KS_KERNEL_products)
    FOR_ITEMS(i, 256) {
        float sum = 0;
        for (int j = 0; j < n / 16; j++) {
            float a = src[i / 16 * (n / 16) + j], b = src[i % 16 * (n / 16) + j];
            sum += lazy ? coarse(a) * coarse(b) : a * b;
        }
        dst[i] = sum;
    }
#elif defined(KS_KERNEL_erode)
    FOR_ITEMS(i, n) {
        float next = src[lazy || i + 1 < n ? i + 1 : i];
        dst[i] = next < src[i] ? next : src[i];
    }
#else
    FOR_ITEMS(i, lazy ? n / 4 * 4 : n)
        dst[i] = 2 * src[i];
#endif
}
