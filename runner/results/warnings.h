#pragma once

#include "results/results.h"

/* Sets `outputs_differ`, which keeps a row from being best. */
void warnings_compare_outputs(struct results *results);
/* Sets the other warnings, once the rows' times and `is_best` are. */
void warnings_derive(struct results *results);
