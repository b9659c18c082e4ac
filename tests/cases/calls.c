// Host functions, for steps that are calls.
#include <stdlib.h>
#include <string.h>
#include <time.h>

void same(const void *in, void *out, int bytes) {
    memcpy(out, in, (size_t)bytes);
}

void aborts(void) {
    abort();
}

void sleeps(long microseconds) {
    struct timespec span = {microseconds / 1000000, microseconds % 1000000 * 1000};
    nanosleep(&span, NULL);
}

// Slow until it has been called once, as a library that makes a handle is.
void keeps_a_handle(long microseconds) {
    static int has_handle;
    if (!has_handle++)
        sleeps(microseconds);
}

void expects_no_stream(void *stream) {
    if (stream)
        abort();
}
