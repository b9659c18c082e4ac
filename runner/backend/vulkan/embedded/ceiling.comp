// The kernel that measures a device's ceilings, as backend/api/embedded/ceiling.cl describes it.
#version 450
#extension GL_EXT_control_flow_attributes : require

const uint FILL = 0, COPY = 1, UPDATE = 2, READ = 3, FLOATS = 4, DOUBLES = 5;

layout(local_size_x_id = 0) in;
layout(push_constant) uniform Numbers { uint test, start, amount, factor, workers; };
layout(binding = 0) restrict buffer A { uvec4 a[]; };
layout(binding = 1) restrict buffer B { uvec4 b[]; };
layout(binding = 2) restrict buffer Results { uint results[]; };

// On a CPU, each work group has a range of the window that begins at word `start`.
#if OWN_MEMORY
#define EACH(i) for (uint i = gl_GlobalInvocationID.x; i < amount / 4; i += workers)
#else
#define RANGE(group) (start / 4 + amount / 4 / gl_NumWorkGroups.x * (group))
#define EACH(i) \
    for (uint i = RANGE(gl_WorkGroupID.x) + gl_LocalInvocationID.x, end = RANGE(gl_WorkGroupID.x + 1); \
         i < end; i += gl_WorkGroupSize.x)
#endif

#define CHAINS 12
#define DEFINE_ARITHMETIC(name, type) \
    uint name() { \
        type one = type(factor), chains[CHAINS]; \
        [[unroll]] for (int c = 0; c < CHAINS; c++) \
            chains[c] = one * type(c); \
        for (uint step = 0; step < amount; step += 16) \
            [[unroll]] for (int s = 0; s < 16; s++) \
                [[unroll]] for (int c = 0; c < CHAINS; c++) \
                    chains[c] = fma(chains[c], one, one); \
        uint done = 0; \
        [[unroll]] for (int c = 0; c < CHAINS; c++) \
            done += uint(chains[c]) - c; \
        return done; \
    }

DEFINE_ARITHMETIC(multiply_floats, float)
#if HAS_DOUBLE
DEFINE_ARITHMETIC(multiply_doubles, double)
#endif

uint work() {
    uvec4 sum = uvec4(0);
    switch (test) {
    case FILL:
        EACH(i)
            a[i] = (4 * i + uvec4(0, 1, 2, 3)) * factor;
        break;
    case COPY:
        EACH(i)
            b[i] = a[i];
        break;
    case UPDATE:
        EACH(i) {
            uvec4 first = a[i], second = b[i];
            a[i] = first + 1, b[i] = second + 1;
        }
        break;
    case READ:
        EACH(i)
            sum += a[i] + b[i];
        break;
    case FLOATS: return multiply_floats();
#if HAS_DOUBLE
    case DOUBLES: return multiply_doubles();
#endif
    }
    return sum.x + sum.y + sum.z + sum.w;
}

void main() {
    uint worker = gl_GlobalInvocationID.x;
    results[worker] = (start > 0 ? results[worker] : 0) + work();
}
