/* Computes what follows from a run's samples: each row's time and interval, the best rows,
 * warnings, and the work that remains. */
#pragma once

#include "results/results.h"

/* Updates every row's times, intervals, `is_best` and warnings. The functions below need this. */
void results_derive(struct results *results);
/* Whether half the row's interval, divided by its time, is within the precision asked for. */
bool results_is_precise(const struct results *results, const struct row *row);
/* The rows that have yet to run under a sanitizer. The caller frees the list. */
index_list results_to_sanitize(const struct results *results, enum sanitizing sanitizing);
/* Whether one of the run's own cases lacks a restart, its readings or its sanitizers, or a search
 * has a step to go. */
bool results_are_unfinished(const struct results *results, unsigned restarts,
                            enum sanitizing sanitizing);
