#include "portable.glsl"

BUFFER(0, float, src);
#ifndef KS_KERNEL_increment
BUFFER(1, float, dst);
#endif

#ifdef KS_KERNEL_stray_write
BUFFER(2, uint8_t, target);
SCALARS { int n; int64_t offset; };
#else
SCALARS { int n; };
#endif

void main() {
#if defined(KS_KERNEL_stray_write)
    DOUBLE_ALL(src, dst);
    if (FIRST == 0)
        target[int(offset)] = uint8_t(0);
#elif defined(KS_KERNEL_stray_read)
    FOR_ITEMS(i, n)
        dst[i] = 2 * src[i] + float(src[i + 1] == 12345);
#elif defined(KS_KERNEL_copy)
    FOR_ITEMS(i, n)
        dst[i] = src[i];
#else
    FOR_ITEMS(i, n)
        src[i] += 1;
#endif
}
