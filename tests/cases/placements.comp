#include "portable.glsl"

layout(binding = 0) KS_TABLE(table);
BUFFER(1, float, dst);
SCALARS { int n, size; };

void main() {
#ifndef KS_KERNEL_never_staged
    KS_STAGE(table);
#endif
    int i = FIRST + int(gl_NumWorkGroups.x * gl_WorkGroupSize.x * gl_GlobalInvocationID.y);
    if (i < n)
        dst[i] = float(KS_READ(table, size - 1 - i % size));
}
