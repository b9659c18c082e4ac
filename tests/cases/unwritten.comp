#include "portable.glsl"

#if defined(KS_KERNEL_skips)
BUFFER(0, float, src);
BUFFER(1, float, dst);
SCALARS { int n, skipped; };
void main() {
    FOR_ITEMS(i, n)
        if (i != skipped)
            dst[i] = 2 * src[i];
}
#elif defined(KS_KERNEL_count_bytes)
BUFFER(0, uint8_t, dst);
SCALARS { int n, skipped; };
void main() {
    FOR_ITEMS(i, n)
        if (i != skipped)
            dst[i] = uint8_t(i);
}
#elif defined(KS_KERNEL_zeroes)
BUFFER(0, uint8_t, dst);
SCALARS { int n, width, skipped; };
void main() {
    FOR_ITEMS(i, n)
        for (int byte = 0; byte < width && i != skipped; byte++)
            dst[i * width + byte] = uint8_t(0);
}
#elif defined(KS_KERNEL_two_outputs)
BUFFER(0, float, src);
BUFFER(1, float, dst);
BUFFER(2, float, more);
SCALARS { int n, both; };
void main() {
    DOUBLE_ALL(src, dst);
    if (both != 0)
        DOUBLE_ALL(src, more);
}
#else
BUFFER(0, float, values);
SCALARS { int n; };
void main() {
    DOUBLE_ALL(values, values);
}
#endif
