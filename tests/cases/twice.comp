#include "portable.glsl"

BUFFER(0, float, src);
BUFFER(1, float, dst);
SCALARS { int n; };

void main() {
    DOUBLE_ALL(src, dst);
}
