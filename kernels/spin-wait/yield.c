// pause.c, but between reads the core is offered to other threads, at the price of a system call.
#include <sched.h>

#include "relay.h"

static void wait_for(atomic_int *turn, int mine) {
    while (atomic_load_explicit(turn, memory_order_acquire) != mine)
        sched_yield();
}

static void hand_over(atomic_int *turn, int next) {
    atomic_store_explicit(turn, next, memory_order_release);
}
