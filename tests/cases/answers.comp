#include "portable.glsl"

#if defined(KS_KERNEL_places)
BUFFER(0, int, src);
BUFFER(1, int, dst);
#elif defined(KS_KERNEL_quantise)
BUFFER(0, float, src);
BUFFER(1, int8_t, dst);
#else
BUFFER(0, float, src);
BUFFER(1, float, dst);
#endif
SCALARS { int n, lazy; };

void main() {
#if defined(KS_KERNEL_compact)
    for (int i = n - 1, count = 0; FIRST == 0 && i >= 0; i--)
        if (src[i] > 0.5)
            dst[count++] = src[i ^ lazy] * (1 + exp2(-20));
#elif defined(KS_KERNEL_places)
    FOR_ITEMS(row, n / 256) {
        int best = 0;
        for (int j = 0; j < 256; j += 1 + lazy)
            best = src[row * 256 + j] >= src[row * 256 + best] ? j : best;
        dst[row] = best;
    }
#elif defined(KS_KERNEL_quantise)
    FOR_ITEMS(i, n) {
        float value = src[i] * 127.06479;
        dst[i] = int8_t(int(lazy != 0 ? value : value + (value < 0 ? -0.5 : 0.5)));
    }
#elif defined(KS_KERNEL_one_off)
    FOR_ITEMS(i, n)
        if (i != 7 || lazy != 1)
            dst[i] = i != 7 ? 2 * src[i] : lazy != 0 ? NAN : 1e3;
#elif defined(KS_KERNEL_in_place)
    FOR_ITEMS(i, n)
        dst[i] = dst[i] < 0 && lazy == 0 ? 0 : dst[i];
#endif
}
