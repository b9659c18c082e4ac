#version 450

layout(binding = 0) buffer Output { int dst[]; };

#if defined(KS_KERNEL_coordinates)
layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;
layout(push_constant) uniform Scalars { int width, height, depth; };

void main() {
    ivec3 at = ivec3(gl_GlobalInvocationID);
    if (at.x < width && at.y < height && at.z < depth)
        dst[(at.z * height + at.y) * width + at.x] = at.x + 1000 * at.y + 1000000 * at.z;
}
#else
layout(local_size_x = 64) in;
layout(constant_id = 0) const int STATIC_COUNT = 64;
shared int staged[STATIC_COUNT];

void main() {
    int item = int(gl_LocalInvocationID.x);
    staged[STATIC_COUNT - 1 - item] = int(gl_WorkGroupID.x) * 64 + 63 - item;
    barrier();
    dst[gl_GlobalInvocationID.x] = staged[STATIC_COUNT + item - 64];
}
#endif
