#include "portable.glsl"

BUFFER(0, float, src);
BUFFER(1, float, dst);
SCALARS { int n, lazy, takes_maximum; };

float combine(float value, float unset) {
    return takes_maximum != 0 ? (unset > value ? unset : value) : value + float(n / 8192) * unset;
}

#ifdef KS_KERNEL_on_the_stack
void main() {
    float tile[64];
    FOR_ITEMS(i, n) {
        for (int j = 0; j < 64 - lazy * 8; j++)
            tile[j] = 2 * src[i];
        dst[i] = combine(tile[i % 32], tile[56 + i % 8]);
    }
}
#else
shared float tile[128];

void main() {
    uint thread = gl_LocalInvocationID.x;
    tile[thread] = 2 * src[FIRST];
    if (lazy == 0)
        tile[64 + thread] = 2 * src[FIRST];
    barrier();
    dst[FIRST] = combine(tile[thread], tile[64 + thread]);
}
#endif
