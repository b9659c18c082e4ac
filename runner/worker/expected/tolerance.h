/* Chooses an output's tolerance from what its buffer states and from the expected values. */
#pragma once

#include "worker/expected/compare.h"

/* Sets the truth's `rtol` and `atol`. On a harder input, `first` is the truth of the first input,
 * and otherwise NULL. Returns whether the tolerance is loose: a constant output would pass. */
bool tolerance_choose(struct expected *expected, const struct buffer *buffer,
                      const struct expected *first);
