#include "portable.glsl"

#ifdef hidden
#error a parameter reached the compiler
#endif
BUFFER(0, T, src);
BUFFER(1, T, dst);
SCALARS { int n; };

void main() {
    FOR_ITEMS(i, n)
        dst[i] = T(float(src[i]) * (width - FROM_FLAG));
}
