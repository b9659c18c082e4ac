// What only a shader can get wrong, and the ways in which a shader takes its arguments.
#version 450
#extension GL_EXT_scalar_block_layout : require

#ifdef KS_KERNEL_fixed
layout(local_size_x = 32) in;
#else
layout(local_size_x_id = 0) in;
#endif

// Declared out of order, with a gap, and in two sets.
#ifdef KS_KERNEL_own_length
struct Triple { float x, y, z; };
layout(set = 1, binding = 0) buffer Triples { Triple triples[]; };
#endif
layout(set = 1, binding = 0) buffer Output { float dst[]; };
#if defined(KS_KERNEL_uniform_input)
layout(binding = 5, std430) uniform Input { float src[1000]; };
#elif defined(KS_KERNEL_padded_uniform)
layout(binding = 5) uniform Input { float src[1000]; };
#else
layout(binding = 5) readonly buffer Input { float src[]; };
#endif

#if defined(KS_KERNEL_other_lengths)
struct Odd { float values[ODD]; };
struct Even { float values[36]; };
layout(set = 1, binding = 1) buffer Odds { Odd odds[]; };
layout(set = 1, binding = 2) buffer Evens { Even evens[]; };
#elif defined(KS_KERNEL_unused)
layout(set = 1, binding = 1) buffer Unused { float unused[]; };
#elif defined(KS_KERNEL_image)
layout(set = 1, binding = 1, r32f) uniform image2D picture;
#endif

layout(push_constant) uniform Scalars {
    int n;
#ifdef KS_KERNEL_composite
    vec3 factors; // at offset 16
    double terms[2];
#endif
};

#ifdef KS_KERNEL_constants
layout(constant_id = 7) const float FACTOR = 0;
layout(constant_id = 8) const bool NEGATES = true;
layout(constant_id = 9) const int TILE = 1;
layout(constant_id = 0) const uint THREADS = 1; // another name for the size of the group
shared float tile[TILE >= 2 ? TILE * gl_WorkGroupSize.x : 1], never_used[1 << 20];
#elif defined(KS_KERNEL_constant_left_out) && !defined(FACTOR)
#error FACTOR must be a macro, since the constant above is left out
#endif

void main() {
    int i = int(gl_GlobalInvocationID.x);
#if defined(KS_KERNEL_own_length)
    if (i < dst.length() + n && triples.length() == 333)
        dst[i] = 2 * src[min(i, src.length() - 1)];
#elif defined(KS_KERNEL_other_lengths)
    if (i < n + odds.length() + evens.length())
        dst[i] = 2 * src[i];
#else
    if (i >= n)
        return;
#if defined(KS_KERNEL_composite)
    dst[i] = float(src[i] * (factors.x - factors.y + 2 * factors.z) + terms[0] - 2 * terms[1]);
#elif defined(KS_KERNEL_constants)
    tile[gl_LocalInvocationID.x] = src[i];
    dst[i] = (NEGATES ? -FACTOR : FACTOR) * tile[gl_LocalInvocationID.x];
#elif defined(KS_KERNEL_constant_left_out)
    dst[i] = FACTOR * src[i];
#else
    dst[i] = 2 * src[i];
#endif
#endif
}
