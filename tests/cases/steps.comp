#include "portable.glsl"

BUFFER(0, float, src);
BUFFER(1, float, dst);
SCALARS { int n; float factor, term; int64_t delay; };

void main() {
    float late = float(grind(2, int(delay)) == 1);
    FOR_ITEMS(i, n)
        dst[i] = factor * src[i] + term + late;
}
