// What C code can do to the process that measures it.
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "portable.h"

#ifdef ON_LOAD
__attribute__((constructor)) static void on_load(void) {
    abort();
}
#endif

#ifdef UNDEFINED
void defined_nowhere(void);
void (*const dangling)(void) = defined_nowhere;
#endif

void healthy(input in, output out, int n) {
    double_all(in, out, n);
}

void exits(input in, output out, int n) {
    double_all(in, out, n);
    exit(0);
}

void ends_its_thread(input in, output out, int n) {
    double_all(in, out, n);
    pthread_exit(NULL);
}

void raises(input in, output out, int n, int signal_number) {
    double_all(in, out, n);
    raise(signal_number);
}

void overflows_the_stack(input in, output out, int n) {
    volatile char frame[1000];
    frame[0] = 1;
    if (n > 0)
        overflows_the_stack(in, out, n);
    out[0] = frame[0];
}

void has_a_huge_local_array(input in, output out, int n) {
    volatile float copy[(long)n << 30];
    copy[0] = in[0];
    out[0] = copy[0];
}

void prints_for_ever(input in, output out, int n) {
    double_all(in, out, n);
    while (n > 0) // NOLINT(bugprone-infinite-loop)
        puts("still here");
}

void prints_a_lot(input in, output out, int n) {
    for (int line = 0; line < 20000; line++)
        printf("chatter from a kernel, line %d\n", line);
    fputs("chatter from a kernel, without an end of line", stderr);
    double_all(in, out, n);
}

void reads_standard_input(input in, output out, int n) {
    if (getchar() == EOF)
        double_all(in, out, n);
}

void changes_folder(input in, output out, int n) {
    if (chdir("/") == 0)
        double_all(in, out, n);
}

void rounds_upward(input in, output out, int n) {
    fesetround(FE_UPWARD);
    double_all(in, out, n);
}

// Right only with the default rounding and with subnormal numbers, which others must not take away.
void needs_default_arithmetic(input in, output out, int n) {
    volatile float tiny = 1e-40f, one = 1;
    if (tiny * one * 1e30f > 0 && one + 1e-20f == one)
        double_all(in, out, n);
}
