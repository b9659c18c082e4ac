// Does not spin at all: the thread sleeps in the kernel, and the other has to wake it.
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "relay.h"

static void wait_for(atomic_int *turn, int mine) {
    for (int seen; (seen = atomic_load_explicit(turn, memory_order_acquire)) != mine;)
        syscall(SYS_futex, turn, FUTEX_WAIT_PRIVATE, seen, NULL); // returns at once if it changed
}

static void hand_over(atomic_int *turn, int next) {
    atomic_store_explicit(turn, next, memory_order_release);
    syscall(SYS_futex, turn, FUTEX_WAKE_PRIVATE, INT_MAX);
}
