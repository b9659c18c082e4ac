// Reads the turn as fast as it can.
#include "relay.h"

static void wait_for(atomic_int *turn, int mine) {
    while (atomic_load_explicit(turn, memory_order_acquire) != mine)
        continue;
}

static void hand_over(atomic_int *turn, int next) {
    atomic_store_explicit(turn, next, memory_order_release);
}
