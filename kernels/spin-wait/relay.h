// Two threads take turns to change a baton. The file that includes this says how one waits.
#include <stdatomic.h>

static void wait_for(atomic_int *turn, int mine);
static void hand_over(atomic_int *turn, int next);

void relay(unsigned *result, int turns) {
    struct {
        _Alignas(128) atomic_int turn; // nothing else shares their cache line, or its neighbour
        unsigned baton;
    } shared = {0, 1};
#pragma omp parallel for schedule(static, 1) // turns are dealt out one by one
    for (int mine = 0; mine < turns; mine++) {
        wait_for(&shared.turn, mine);
        shared.baton = shared.baton * 31 + (unsigned)mine;
        hand_over(&shared.turn, mine + 1);
    }
    *result = shared.baton;
}
