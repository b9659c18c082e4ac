#include "portable.h"

#ifdef T // the experiment defines it
KERNEL scale(GLOBAL const T *in, GLOBAL T *out, int n) {
#ifdef hidden
#error a parameter reached the compiler
#endif
    FOR_ITEMS(i, n)
        out[i] = (T)(in[i] * (width - FROM_FLAG));
}
#endif
