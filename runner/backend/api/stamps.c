/* Whether a device's time stamps are true. Some drivers give constants, or another unit.
 *
 * Two commands run with a pause between them. By a true clock, the gap between them is at least the
 * pause, and the whole is at most what the host saw. A busy machine only widens those bounds. */
#include "backend/api/stamps.h"

#include <math.h>
#include <unistd.h>

#include "base/clock.h"

enum { TRIES = 2 };
static const double MIN_FILL_NS = 10, PAUSE_NS = 2e5, COARSEST_TICK_NS = 1e6;
static const double SLACK = 1.25; /* by which the two clocks' rates may differ */

/* Negative if the clock ran backwards. */
static double between_ns(uint64_t from, uint64_t to) {
    return (double)(int64_t)(to - from);
}

static bool clocks_agree(struct stamped_fill first, struct stamped_fill second, double tick_ns) {
    double first_ns = between_ns(first.start_ns, first.end_ns);
    double second_ns = between_ns(second.start_ns, second.end_ns);
    double gap_ns = between_ns(first.end_ns, second.start_ns);
    double whole_ns = between_ns(first.start_ns, second.end_ns);
    return fmin(first_ns, second_ns) >= 0 && fmax(first_ns, second_ns) + tick_ns >= MIN_FILL_NS &&
           SLACK * (gap_ns + tick_ns) >= (double)(second.before_ns - first.after_ns) &&
           whole_ns - tick_ns <= SLACK * (double)(second.after_ns - first.before_ns);
}

static bool time_fill(stamped_filler *run_fill, void *argument, struct stamped_fill *fill,
                      struct failure *failure) {
    *fill = (struct stamped_fill){.before_ns = clock_ns()};
    bool ok = run_fill(argument, fill, failure);
    fill->after_ns = clock_ns();
    return ok;
}

static bool test(enum stamps_verdict *verdict, stamped_filler *run_fill, void *argument,
                 double tick_ns, struct failure *failure) {
    bool agree = false;
    /* A true clock may be set once, as when its driver wakes the device. */
    for (int tries = 0; !agree && tries < TRIES; tries++) {
        struct stamped_fill first, second;
        if (!time_fill(run_fill, argument, &first, failure))
            return false;
        usleep((useconds_t)((PAUSE_NS + 4 * tick_ns) / 1e3));
        if (!time_fill(run_fill, argument, &second, failure))
            return false;
        agree = clocks_agree(first, second, tick_ns);
    }
    *verdict = agree ? STAMPS_TRUE : STAMPS_FALSE;
    return true;
}

bool stamps_choose_timer(enum stamps_verdict *verdict, stamped_filler *run_fill, void *argument,
                         double tick_ns, enum timer timer, struct timer_info *timer_info,
                         struct failure *failure) {
    if (timer != TIMER_HOST && *verdict == STAMPS_UNTESTED &&
        !test(verdict, run_fill, argument, fmin(tick_ns, COARSEST_TICK_NS), failure))
        return false;
    if (timer == TIMER_KERNELS && *verdict != STAMPS_TRUE)
        return failure_set(failure, STATUS_SKIPPED,
                           "'timer: kernels' needs the device's time stamps, and they are false");
    if (timer == TIMER_HOST || *verdict != STAMPS_TRUE)
        *timer_info = (struct timer_info){TIMER_HOST, .tick_us = 1e-3};
    else /* stamps time a span just as `kernels` asks */
        *timer_info = (struct timer_info){timer == TIMER_KERNELS ? timer : TIMER_EVENTS,
                                          .tick_us = tick_ns > 0 ? tick_ns / 1e3 : 1e-3};
    return true;
}
