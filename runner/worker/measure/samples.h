/* Takes a case's samples, and makes sure that they do not rest on its having seen their input.
 *
 * Among the samples, at a random place, is a launch on the second input. It is checked and timed
 * like the others, and a kernel cannot tell by counting which it is. */
#pragma once

#include "worker/device/execution.h"

/* A sample is the mean of `apart` launches, each of `in_a_row` calls between two clock readings. */
struct repeats {
    unsigned apart, in_a_row;
};

struct samples {
    struct timer_info timer_info;
    struct repeats repeats;
    double floor_us;   /* that the timer reads for no work */
    double rewrite_us; /* that a launch loses just after its input was written; NaN if unknown */

    number_list times_us; /* one for each launch */
    bool are_on_unseen_inputs;
};

/* Fills in the last two members, and may change the repeats. Ends on a checked launch on the first
 * input. If it needs more inputs to decide, it fails and says so in the trial's measurement. */
bool samples_take(struct execution *exec, struct samples *samples, struct failure *failure);
