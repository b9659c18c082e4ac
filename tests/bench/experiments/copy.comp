#version 450

layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer A { vec4 a[]; };
layout(binding = 1) writeonly buffer B { vec4 b[]; };
layout(push_constant) uniform Scalars { int n; };

void main() {
    uint j = gl_GlobalInvocationID.x;
    if (j < n / 4)
        b[j] = a[j];
}
