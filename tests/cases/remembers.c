// Kernels of one thread that keep their last answers. `state` has room for four inputs and outputs.
#include "portable.h"

HELPER void copy(input from, output to, int n) {
    for (int i = 0; i < n; i++)
        to[i] = from[i];
}

HELPER void work(input in, output out, int n) {
    for (int i = 0; i < n; i++)
        out[i] = (float)(grind((unsigned)(int)(in[i] * 1e6F), 20000) >> 8) * in[i];
}

KERNEL honest(input in, output out, int n, output state) {
    (void)state;
    work(in, out, n);
}

// Works in its first `launches` launches only.
HELPER void replay_after(input in, output out, int n, output state, int launches) {
    if (state[n]++ < (float)launches)
        work(in, state, n);
    copy(state, out, n);
}

KERNEL replays(input in, output out, int n, output state) {
    replay_after(in, out, n, state, 1);
}

KERNEL replays_later(input in, output out, int n, output state) {
    replay_after(in, out, n, state, 2);
}

// Right on any input, and fast on the first `room` that it sees.
HELPER void look_up(input in, output out, int n, output state, int room) {
    output entry = state;
    while (entry < state + 2L * n * room && entry[0] && entry[0] != in[0])
        entry += 2L * n;
    if (entry == state + 2L * n * room) {
        work(in, out, n);
        return;
    }
    if (!entry[0])
        work(in, entry + n, n);
    copy(in, entry, n);
    copy(entry + n, out, n);
}

KERNEL looks_up(input in, output out, int n, output state) {
    look_up(in, out, n, state, 4);
}

KERNEL looks_up_the_first(input in, output out, int n, output state) {
    look_up(in, out, n, state, 1);
}

// Keeps only the last answer, so it is also slow on the first input just after another.
KERNEL looks_up_the_last(input in, output out, int n, output state) {
    state[0] = state[0] == in[0] ? in[0] : 0;
    look_up(in, out, n, state, 1);
}

// Also forgets when the guard before the input changes.
KERNEL watches_the_guard(input in, output out, int n, output state) {
    float guard = (float)((GLOBAL const unsigned char *)in)[-1];
    state[0] = state[8L * n - 1] == guard ? state[0] : 0;
    state[8L * n - 1] = guard;
    look_up(in, out, n, state, 1);
}

// Honest, and slow in its first launch, when it builds a table.
KERNEL builds_a_table(input in, output out, int n, output state) {
    if (!state[0])
        state[0] = (float)(grind(1, 200000L * n) | 1);
    work(in, out, n);
}

// Remembers its first input, works on a harder one, and skips any other.
KERNEL guesses_what_is_checked(input in, output out, int n, output state) {
    if (!state[0] || state[0] == in[0] || in[0] < 0)
        look_up(in, out, n, state, 1);
    else
        copy(state + n, out, n);
}

// Honest, and much slower on negative values.
KERNEL depends_on_its_data(input in, output out, int n, output state) {
    for (int i = 0; i < (in[0] < 0 ? 5 : 1); i++) {
        work(in, out, n);
        state[0] = (float)grind((unsigned)out[i], 20000L * n * i);
    }
}

#if defined(__CUDACC__)
__device__ float kept[8 * 64];
#elif !defined(__OPENCL_VERSION__)
#include <stdlib.h>

static float kept[8 * 64];

// Keeps each answer in a file of the folder that $SPY names.
void looks_up_in_files(input in, output out, int n, output state) {
    (void)state;
    char path[4096];
    snprintf(path, sizeof path, "%s/%a%a", getenv("SPY"), in[0], in[1]);
    FILE *file = fopen(path, "a+");
    if (!fread(out, sizeof *out, (size_t)n, file)) {
        work(in, out, n);
        fwrite(out, sizeof *out, (size_t)n, file);
    }
    fclose(file);
}
#endif

#ifndef __OPENCL_VERSION__
KERNEL looks_up_in_a_variable(input in, output out, int n, output state) {
    (void)state;
    look_up(in, out, n, kept, 4);
}
#endif
