/* What a search minimizes. A row's cost is its time, unless `minimize` gives an expression. */
#pragma once

#include "results/results.h"

/* Binds the names of an expression for `minimize`: parameters, observed names, and the measured
 * columns that are known after one restart. */
bool objective_bind(struct expr *expr, const struct results *results, struct arena *arena,
                    struct error *error);
/* Whether the bound expression needs the counters of `observe`. */
bool objective_reads_counters(const struct expr *expr, const struct results *results);

/* The row's cost if it took `time_us`, with the readings that it had by that stage. NaN unless the
 * cost is a finite number. */
double objective_cost(const struct results *results, const struct row *row, double time_us,
                      enum stage stage);
