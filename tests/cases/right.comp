#include "portable.glsl"

#if defined(KS_KERNEL_histogram)
BUFFER(0, int, src);
BUFFER(1, int, dst);
#elif defined(KS_KERNEL_every_value)
BUFFER(0, uint16_t, dst);
#else
BUFFER(0, float, src);
BUFFER(1, float, dst);
#endif
#ifdef KS_KERNEL_consumes_scratch
BUFFER(2, float, scratch);
#endif

SCALARS {
    int n;
#if defined(KS_KERNEL_stencil)
    int fills_halo;
#elif defined(KS_KERNEL_specials_signed)
    float sign;
#endif
};

void main() {
    FOR_ITEMS(i, n) {
#if defined(KS_KERNEL_stencil)
        if (i > 0 && i < n - 1)
            dst[i] = src[i - 1] + src[i] + src[i + 1];
        else if (fills_halo != 0)
            dst[i] = -1;
#elif defined(KS_KERNEL_in_place)
        dst[i] = 3 * dst[i] + src[i];
#elif defined(KS_KERNEL_histogram)
        atomicAdd(dst[src[i] % 16], 1);
#elif defined(KS_KERNEL_consumes_scratch)
        dst[i] = scratch[i] * src[i];
        scratch[i] = NAN;
#elif defined(KS_KERNEL_specials)
        dst[i] = i % 4 == 0 ? NAN : i % 4 == 1 ? INFINITY : i % 4 == 2 ? -INFINITY : src[i];
#elif defined(KS_KERNEL_specials_signed)
        uint bit = sign < 0 ? 0x80000000 : 0;
        dst[i] = i % 3 == 2 ? src[i] : uintBitsToFloat(bit | (i % 3 == 0 ? 0x7fc00000 : 0));
#elif defined(KS_KERNEL_every_value)
        dst[i] = uint16_t(i);
#elif defined(KS_KERNEL_rewrites_input)
        float value = src[i];
        src[i] = value;
        dst[i] = 2 * value;
#elif defined(KS_KERNEL_cancels)
        dst[i] = src[i] * src[i] - 0.25;
#endif
    }
}
