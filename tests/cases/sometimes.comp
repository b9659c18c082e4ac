// One invocation takes four elements a round, for lavapipe's limit on loops.
#include "portable.glsl"

BUFFER(0, float, src);
BUFFER(1, float, dst);
BUFFER(2, int, launches);
SCALARS { int n, from, to; };

void main() {
    launches[0]++;
    bool misbehaves = from <= launches[0] && launches[0] <= to;
#ifdef KS_KERNEL_idle
    if (misbehaves)
        return;
#endif
    for (int i = 0; i < n; i += 4) {
        ivec4 at = min(i + ivec4(0, 1, 2, 3), n - 1);
        dst[at.x] = 2 * src[at.x], dst[at.y] = 2 * src[at.y];
        dst[at.z] = 2 * src[at.z], dst[at.w] = 2 * src[at.w];
    }
    if (!misbehaves)
        return;
#if defined(KS_KERNEL_bad_value)
    dst[7] = -1;
#elif defined(KS_KERNEL_changes_input)
    src[n] = -1;
#elif defined(KS_KERNEL_overruns)
    dst[n] = -1;
#endif
}
