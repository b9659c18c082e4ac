#include "portable.glsl"

BUFFER(0, uint8_t, src);
BUFFER(1, uint8_t, dst);
SCALARS { int bytes, mask; };

void main() {
    FOR_ITEMS(i, bytes)
        dst[i] = uint8_t(int(src[i]) ^ (i == bytes - 1 ? mask : 0));
}
