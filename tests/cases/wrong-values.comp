#include "portable.glsl"

#if defined(KS_KERNEL_add)
#define T int64_t
SCALARS { int n; int64_t amount; };
#elif defined(KS_KERNEL_via_float)
#define T double
SCALARS { int n, rounds; };
#elif defined(KS_KERNEL_one_scaled)
SCALARS { int n, index; float factor; };
#elif defined(KS_KERNEL_fill)
SCALARS { int n; float value; };
#else
SCALARS { int n; };
#endif

#ifndef T
#define T float
#endif
BUFFER(0, T, src);
BUFFER(1, T, dst);

void main() {
    FOR_ITEMS(i, n) {
#if defined(KS_KERNEL_one_scaled)
        dst[i] = 2 * src[i] * (i == index ? factor : 1);
#elif defined(KS_KERNEL_one_nan)
        dst[i] = i == 77 ? NAN : 2 * src[i];
#elif defined(KS_KERNEL_one_infinite)
        dst[i] = i == 77 ? INFINITY : 2 * src[i];
#elif defined(KS_KERNEL_fill)
        dst[i] = value;
#elif defined(KS_KERNEL_reversed)
        dst[n - 1 - i] = 2 * src[i];
#elif defined(KS_KERNEL_accumulates)
        dst[i] += 2 * src[i];
#elif defined(KS_KERNEL_zeroes_both)
        src[i] = dst[i] = 0;
#elif defined(KS_KERNEL_changes_input)
        dst[i] = 2 * src[i];
        if (i == n - 1)
            src[i] *= 1.000001;
#elif defined(KS_KERNEL_add)
        dst[i] = src[i] + amount;
#else
        dst[i] = rounds != 0 ? double(float(src[i] / 3)) : src[i] / 3;
#endif
    }
}
