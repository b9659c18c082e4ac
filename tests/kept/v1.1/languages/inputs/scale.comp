#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const float FACTOR = 2;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) writeonly buffer Y { float y[]; };
layout(push_constant) uniform Scalars { int n; };

void main() {
    if (gl_GlobalInvocationID.x < n)
        y[gl_GlobalInvocationID.x] = FACTOR * x[gl_GlobalInvocationID.x];
}
