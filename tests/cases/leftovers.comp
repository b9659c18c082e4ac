#include "portable.glsl"

#ifdef KS_KERNEL_integers
BUFFER(0, int, src);
BUFFER(1, int, dst);
SCALARS { int n, how; };
const int GREATEST = 1, LEAST = 2, SET_BITS = 3;
#else
BUFFER(0, float, src);
BUFFER(1, float, dst);
SCALARS { int n; };
#endif

void main() {
    FOR_ITEMS(i, n) {
#if defined(KS_KERNEL_greatest)
        dst[i] = dst[i] > 2 * src[i] ? dst[i] : 2 * src[i];
#elif defined(KS_KERNEL_least)
        dst[i] = dst[i] < 2 * src[i] ? dst[i] : 2 * src[i];
#else
        bool keeps = how == GREATEST ? dst[i] > src[i] : how == LEAST && dst[i] < src[i];
        dst[i] = keeps ? dst[i] : src[i] | (how == SET_BITS ? dst[i] : 0);
#endif
    }
}
