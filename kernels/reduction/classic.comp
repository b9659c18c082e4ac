// The steps of classic.cl in GLSL, and the `vectors` of tuned.cl. The kernel's name chooses one.
#version 450

#define minimum(a, b) min(a, b)
#define sum(a, b) ((a) + (b))
#define LOAD(i) ((i) < n ? values[i] : float(NEUTRAL))

layout(local_size_x = BLOCK) in;
layout(binding = 0) restrict readonly buffer Values { float values[]; };
layout(binding = 0) restrict readonly buffer Quads { vec4 quads[]; };
layout(binding = 1) restrict writeonly buffer Results { float results[]; };
layout(push_constant) uniform Scalars { uint n; };
shared float part[BLOCK];

// Folds the upper half of `part` onto the lower until one element remains.
void fold(uint t) {
    for (uint gap = BLOCK / 2; gap >= 1; gap /= 2) {
        barrier();
        if (t < gap)
            part[t] = OP(part[t], part[t + gap]);
    }
}

void main() {
    uint t = gl_LocalInvocationID.x, group = gl_WorkGroupID.x;
    uint threads = gl_NumWorkGroups.x * BLOCK;
#if defined(KS_KERNEL_divergent)
    part[t] = LOAD(group * BLOCK + t);
    for (uint gap = 1; gap < BLOCK; gap *= 2) {
        barrier();
        if (t % (2 * gap) == 0)
            part[t] = OP(part[t], part[t + gap]);
    }
#elif defined(KS_KERNEL_strided)
    part[t] = LOAD(group * BLOCK + t);
    for (uint gap = 1; gap < BLOCK; gap *= 2) {
        uint at = 2 * gap * t;
        barrier();
        if (at < BLOCK)
            part[at] = OP(part[at], part[at + gap]);
    }
#elif defined(KS_KERNEL_sequential)
    part[t] = LOAD(group * BLOCK + t);
    fold(t);
#elif defined(KS_KERNEL_add_on_load)
    // A shader's group always has a constant size, so this is the step `unrolled` too.
    part[t] = OP(LOAD(group * 2 * BLOCK + t), LOAD(group * 2 * BLOCK + t + BLOCK));
    fold(t);
#elif defined(KS_KERNEL_many_per_thread)
    float own = NEUTRAL;
    for (uint i = group * 2 * BLOCK + t; i < n; i += 2 * threads)
        own = OP(own, OP(values[i], LOAD(i + BLOCK)));
    part[t] = own;
    fold(t);
#elif defined(KS_KERNEL_vectors)
    vec4 own = vec4(NEUTRAL), loaded[LOADS];
    for (uint i = group * LOADS * BLOCK + t; i < n / 4; i += LOADS * threads) {
        for (uint k = 0; k < LOADS; k++)
            loaded[k] = i + k * BLOCK < n / 4 ? quads[i + k * BLOCK] : vec4(NEUTRAL);
        for (uint k = 0; k < LOADS; k++)
            own = OP(own, loaded[k]);
    }
    float rest = LOAD(n / 4 * 4 + group * BLOCK + t);
    part[t] = OP(rest, OP(OP(own.x, own.y), OP(own.z, own.w)));
    fold(t);
#else
#error this source has no such kernel
#endif
    if (t == 0)
        results[group] = part[0];
}
