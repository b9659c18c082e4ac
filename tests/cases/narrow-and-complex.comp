#include "portable.glsl"

#if defined(KS_KERNEL_negate) || defined(KS_KERNEL_invert)
#define PART uint8_t
#elif defined(KS_KERNEL_third)
#define PART float
#endif
BUFFER(0, PART, src);
BUFFER(1, PART, dst);
SCALARS { int n, how; };

void main() {
#if defined(KS_KERNEL_negate)
    FOR_ITEMS(i, n)
        dst[i] = uint8_t((int(src[i]) ^ 0x80) + (i == n - 1 ? how : 0));
#elif defined(KS_KERNEL_invert)
    FOR_ITEMS(i, n)
        dst[i] = uint8_t(int(src[i]) != 0 ? 0 : how);
#elif defined(KS_KERNEL_third)
    FOR_ITEMS(i, 2 * n)
        dst[2 * (n - 1 - i / 2) + i % 2] = src[i] * 0.333333;
#else
    FOR_ITEMS(i, n)
        dst[i] = i % 2 != 0 ? how * src[i - 1] : -src[i + 1];
#endif
}
