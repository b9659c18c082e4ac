// Kernels of one thread that count their launches in a scratch buffer, and misbehave from launch
// `from` to launch `to`.
#include "portable.h"

HELPER int misbehaves(GLOBAL int *launches, int from, int to) {
    ++*launches;
    return from <= *launches && *launches <= to;
}

KERNEL idle(input in, output out, int n, GLOBAL int *launches, int from, int to) {
    if (!misbehaves(launches, from, to))
        double_all(in, out, n);
}

KERNEL bad_value(input in, output out, int n, GLOBAL int *launches, int from, int to) {
    double_all(in, out, n);
    if (misbehaves(launches, from, to))
        out[7] = -1;
}

// The output does not depend on the element that changes.
KERNEL changes_input(output in, output out, int n, GLOBAL int *launches, int from, int to) {
    double_all(in, out, n);
    if (misbehaves(launches, from, to))
        in[n] = -1;
}

KERNEL overruns(input in, output out, int n, GLOBAL int *launches, int from, int to) {
    double_all(in, out, n);
    if (misbehaves(launches, from, to))
        out[n] = -1;
}
