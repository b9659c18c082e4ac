/* Takes a case's samples, and detects a kernel that is fast only on an input that it has seen.
 *
 * One launch among the samples, at a random place, is on the second input. It is checked and timed
 * like the others, so a kernel cannot tell by counting which launch it is. */
#pragma once

#include "worker/device/execution.h"

/* A sample is the mean of `apart` launches, each of `in_a_row` calls between two clock readings. */
struct repeats {
    unsigned apart, in_a_row;
};

struct samples {
    struct repeats repeats;
    double floor_us;   /* what the timer reads for no work */
    double rewrite_us; /* how much slower a launch is just after its input was written; or NaN */

    number_list times_us; /* one for each launch */
    bool are_on_unseen_inputs;
};

/* Fills in the last two members, and may change the repeats. The last launch is a checked one on
 * the first input. If more inputs are needed to decide, it fails and sets the measurement's `need`.
 */
bool samples_take(struct execution *exec, struct samples *samples, struct failure *failure);
