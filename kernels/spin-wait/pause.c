// bare.c with a pause between reads. Fewer are then in flight, to be thrown away when the turn
// changes, and the core's other thread has it to itself meanwhile.
#include <immintrin.h>

#include "relay.h"

static void wait_for(atomic_int *turn, int mine) {
    while (atomic_load_explicit(turn, memory_order_acquire) != mine)
        _mm_pause();
}

static void hand_over(atomic_int *turn, int next) {
    atomic_store_explicit(turn, next, memory_order_release);
}
