// stream.cl in GLSL. A shader has one `main`, so the kernel's name chooses it.
#version 450

layout(local_size_x_id = 0) in;
layout(binding = 0) restrict readonly buffer A { dvec2 a[]; };
#if !defined(KS_KERNEL_copy) && !defined(KS_KERNEL_mul)
layout(binding = 1) restrict readonly buffer B { dvec2 b[]; };
#endif

#ifndef KS_KERNEL_dot_product
layout(binding = 2) restrict writeonly buffer C { dvec2 c[]; };
layout(push_constant) uniform Scalars {
#if defined(KS_KERNEL_mul) || defined(KS_KERNEL_triad)
    double scale;
#endif
    int pairs;
};

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= pairs)
        return;
#if defined(KS_KERNEL_copy)
    c[i] = a[i];
#elif defined(KS_KERNEL_mul)
    c[i] = scale * a[i];
#elif defined(KS_KERNEL_add)
    c[i] = a[i] + b[i];
#else
    c[i] = a[i] + scale * b[i];
#endif
}

#else
layout(binding = 2) restrict writeonly buffer Sums { double sums[]; };
layout(push_constant) uniform Scalars { int pairs, part; };
shared double partial[gl_WorkGroupSize.x];

void main() {
    uint group = gl_WorkGroupID.x, item = gl_LocalInvocationID.x, size = gl_WorkGroupSize.x;
    uint end = min(pairs, (group + 1) * part);
    double sum = 0;
    for (uint i = group * part + item; i < end; i += size)
        sum += dot(a[i], b[i]);
    partial[item] = sum;
    for (uint working = size / 2; working > 0; working /= 2) {
        barrier();
        if (item < working)
            partial[item] += partial[item + working];
    }
    if (item == 0)
        sums[group] = partial[0];
}
#endif
