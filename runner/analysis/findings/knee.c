#include "analysis/findings/knee.h"

#include <math.h>

static const double FLAT = 1.1;         /* a time within this factor of the least has not grown */
static const double LOOSELY_FLAT = 1.3; /* and its interval may reach this far */
static const double GROWTH = 1.5;       /* of the last time over every flat one */
static const double SHORTEST_SPAN = 2;  /* over less of the axis, any slope looks flat */

/* Goes on while the times are close, and are shown not to be far apart. Returns their bounds. */
static struct estimate follow_flat(struct knee *knee) {
    struct estimate band = {NAN, NAN, NAN}; /* its value is the least of theirs */
    knee->earliest = knee->curve.items;
    EACH(point, knee->curve) {
        struct estimate time = point->time,
                        wider = {fmin(band.value, time.value), fmin(band.low, time.low),
                                 fmax(band.high, time.high)};
        double spread = wider.high / wider.low;
        if (!(spread <= LOOSELY_FLAT) || time.value > FLAT * wider.value)
            break;
        band = wider;
        knee->at = point;
        knee->spread = spread;
        knee->earliest = spread <= FLAT ? point : knee->earliest;
    }
    return band;
}

struct knee knee_find(const struct dataset *data, row_list rows, const struct column *axis) {
    struct knee knee = {.curve = axis_curve_of_numbers(data, rows, axis, rows_margin(rows))};
    struct knee none = knee;
    struct estimate band = follow_flat(&knee);
    if (!knee.at)
        return none;
    const struct curve_point *first = knee.curve.items, *last = first + knee.curve.count - 1;
    if (knee.at - first + 2 < KNEE_MIN_POINTS ||
        value_real(knee.at->value) < SHORTEST_SPAN * value_real(first->value) ||
        !(last->time.low >= GROWTH * band.high))
        return none;
    for (knee.risen = last; knee.risen[-1].time.low > FLAT * band.high;)
        knee.risen--;
    return knee;
}
