// pipeline.cu in GLSL, written out or as a loop. SALT changes the code, but not the SPIR-V.
#version 450
#include "stages.h"

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint SALT = 0;
layout(binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(binding = 1) writeonly buffer Outputs { uint outputs[]; };
layout(push_constant) uniform Scalars { uint n, stages, salt; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n)
        return;
    uint x = inputs[i] ^ SALT ^ salt;
#ifdef KS_KERNEL_loop
    for (uint k = 0; k < stages; k++)
        STAGES_1(k)
#else
    PIPELINE
#endif
    outputs[i] = x;
}
