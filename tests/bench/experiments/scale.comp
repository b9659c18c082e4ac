// Each invocation doubles U elements, a work group apart.
#version 450

layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) writeonly buffer B { float b[]; };
layout(push_constant) uniform Scalars { int n; };

void main() {
    uint first = gl_WorkGroupID.x * gl_WorkGroupSize.x * U + gl_LocalInvocationID.x;
    for (uint u = 0; u < U; u++) {
        uint j = first + u * gl_WorkGroupSize.x;
        if (j < n)
            b[j] = 2 * a[j];
    }
}
