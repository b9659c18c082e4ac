// For the GLSL versions of the kernels in portable.h's manner. `in` and `out` are GLSL's own words.
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;

#define BUFFER(slot, type, name) layout(binding = slot) buffer name##_block { type name[]; }
#define SCALARS layout(push_constant) uniform Scalars
#define FIRST int(gl_GlobalInvocationID.x)
#define FOR_ITEMS(i, n) \
    for (int i = FIRST; i < (n); i += int(gl_NumWorkGroups.x * gl_WorkGroupSize.x))
#define DOUBLE_ALL(from, to) FOR_ITEMS(i, n) to[i] = 2 * from[i]
#define NAN uintBitsToFloat(0x7fc00000)
#define INFINITY uintBitsToFloat(0x7f800000)

// lavapipe ends an invocation's loops after 65,535 rounds in all.
uint grind(uint x, int steps) {
    for (int step = 0; step < min(steps, 50000); step++)
        x = x * x + 12345;
    return x;
}
