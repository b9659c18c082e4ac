#include "portable.glsl"

#ifdef BROKEN
#error this source is broken on purpose
#endif

BUFFER(0, float, src);
BUFFER(1, float, dst);
SCALARS { int n; };

void main() {
    DOUBLE_ALL(src, dst);
#ifdef KS_KERNEL_hang // lavapipe limits a loop, so this needs a large grid
    if (grind(uint(FIRST), n * n) == 1)
        dst[0] = 0;
#endif
}
