#include "portable.glsl"

BUFFER(0, uint8_t, src);
BUFFER(1, uint8_t, sum);
BUFFER(2, uint8_t, dst);
#ifdef KS_KERNEL_needs_reset
SCALARS { int n; };
#else
BUFFER(3, int, launches);
SCALARS { int n, index; };
#define STRIKES(i) (i == index && ++launches[0] == 3)
#endif

void main() {
    FOR_ITEMS(i, n) {
        sum[i]++;
#if defined(KS_KERNEL_needs_reset)
        dst[i] = src[i] + uint8_t(dst[i] == src[i]);
#elif defined(KS_KERNEL_skips_once)
        if (!STRIKES(i))
            dst[i] = src[i];
#else
        dst[i] = src[i];
        if (STRIKES(i))
            src[i] ^= uint8_t(1);
#endif
    }
}
